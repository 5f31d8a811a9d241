import { join } from 'node:path';
import { ROOT } from '../support/cli';
import { describeHosts } from './host-suite';

describeHosts(() => [process.execPath, join(ROOT, 'scripts/run-ts.js'), join(__dirname, 'host.ts')]);
