import picocolors from 'picocolors';

export type Colors = ReturnType<typeof picocolors.createColors>;

/**
 * Colour is for a terminal, or for whoever asks with FORCE_COLOR. picocolors' own guess also colours pipes and files
 * under CI and on Windows, which breaks the scripts that read them.
 */
export function wantsColor({ isTTY }: { isTTY?: boolean }, env: NodeJS.ProcessEnv = process.env): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR) return !['0', 'false'].includes(env.FORCE_COLOR);
  return isTTY === true && env.TERM !== 'dumb';
}

export const createColors = (enabled: boolean): Colors => picocolors.createColors(enabled);

/** For text that goes to standard output. */
export const colors = createColors(wantsColor(process.stdout));
