export interface Finding {
  /** Only a problem makes `doctor` exit with 1. */
  level: 'ok' | 'note' | 'problem';
  text: string;
  mend?: string;
}

export const ok = (text: string): Finding => ({ level: 'ok', text });
export const note = (text: string): Finding => ({ level: 'note', text });
export const problem = (text: string, mend: string): Finding => ({ level: 'problem', text, mend });
