// Model-labelled changes to small projects, for the real runners.
import { GO } from './go';
import { JAVA } from './java';
import { JAVASCRIPT } from './javascript';
import { PYTHON } from './python';

export const CHANGES = [...JAVASCRIPT, ...PYTHON, ...GO, ...JAVA];
