import { colors } from '../support/colors';
import { shellWord } from '../support/escape';
import { openControlPort } from './control/control-port';
import { narrate } from './narrate';
import { type Sandbox, type SandboxOptions, startSandbox } from './sandbox';

export interface StandaloneOptions extends SandboxOptions {
  controlPort?: number;
  /** Whether to open the control port. */
  control: boolean;
  quiet?: boolean;
}

const LISTEN_PROBLEMS: Record<string, string> = {
  EADDRINUSE: 'the port is in use. Choose another, or 0 for any free one',
  EACCES: 'the port needs privileges. Choose one above 1023',
  EADDRNOTAVAIL: 'this machine has no such address. Check --host',
  ENOTFOUND: 'that name is unknown. Check --host',
  EAI_AGAIN: 'that name could not be looked up. Check --host',
};

function inOneSentence(error: unknown): never {
  const { code = '', address, hostname, port } = error as Partial<Record<string, string>>;
  const problem = LISTEN_PROBLEMS[code];
  if (!problem) throw error;
  throw new Error(`Cannot listen on ${[address ?? hostname, port].filter(Boolean).join(':')}: ${problem}.`);
}

function greeting({ settings }: Sandbox, controlUrl: string | undefined): string[] {
  const lines = [
    `${colors.bold('The sandbox is up:')} a simulated Order API and a stand-in for Kafka. Nothing is kept.`,
    '',
    'Start a BFF, in any language, with these settings:',
    '',
    ...Object.entries(settings).map(([name, value]) => `export ${name}=${shellWord(value)}`),
    '',
  ];
  if (controlUrl === undefined) return lines;
  return [
    ...lines,
    `Script faults at ${controlUrl} (GET lists the controls). To store the next order and never answer:`,
    '',
    `curl ${controlUrl}/order-api/rules -d '{"on":"POST /orders","times":1,"fault":"store-then-hang"}'`,
    '',
  ];
}

/** The sandbox as a program of its own: it says how to reach it, and then what reaches it. */
export async function startStandalone(
  options: StandaloneOptions,
  print: (text: string) => void,
): Promise<{ close(): Promise<void> }> {
  const sandbox = await startSandbox(options).catch(inOneSentence);
  const control = options.control
    ? await openControlPort(sandbox, options.controlPort).catch(async (error: unknown) => {
        await sandbox.close();
        return inOneSentence(error);
      })
    : undefined;

  print([...greeting(sandbox, control?.url), 'Ctrl-C stops it.'].join('\n'));
  if (!options.quiet) narrate(sandbox, print);
  return {
    async close() {
      await control?.close();
      await sandbox.close();
    },
  };
}
