// Gives a service a .env file of the check's choosing, without writing into the user's folder.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Probe } from '../../../probe';
import type { Command } from '../../../stage/candidate';

/** Fills `copy` with links to what `original` holds. The folder at the end of `steps` gets the file. */
function mirror(original: string, copy: string, [step, ...steps]: string[], text: string): void {
  mkdirSync(copy, { recursive: true });
  for (const name of readdirSync(original)) {
    if (name !== (step ?? '.env')) symlinkSync(join(original, name), join(copy, name));
  }
  if (step === undefined) writeFileSync(join(copy, '.env'), text);
  else mirror(join(original, step), join(copy, step), steps, text);
}

export function launchFolder({ stage }: Probe): string {
  return realpathSync(stage.setup.command?.cwd ?? '.');
}

/** The change to the command that has it work in a mirror of `folder`, if there is one. */
export function withEnvFile(probe: Probe, folder: string, text: string): Partial<Command> | undefined {
  const { dataDir, setup } = probe.stage;
  const copy = mkdtempSync(join(dataDir, 'folder-'));
  const cmd = setup.command?.cmd ?? '';
  const steps = relative(launchFolder(probe), folder).split(sep).filter(Boolean);
  if (steps.length > 0 && cmd.includes(folder)) {
    mirror(folder, copy, [], text);
    return { cmd: cmd.replaceAll(folder, copy) };
  }
  if (steps.includes('..')) return undefined;
  mirror(launchFolder(probe), copy, steps, text);
  return { cwd: copy };
}
