import { type Command, InvalidArgumentError, type OptionValues } from 'commander';

export const wholeNumber = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
};

/** Exit code 2 says that it could not run. */
export function runCommand(command: Command, main: (options: OptionValues) => Promise<void>): void {
  command.exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));
  // Exiting, unlike dying of the signal, ends the processes that were started, frozen ones too.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(2));
  main(command.parse().opts()).catch((error) => {
    console.error(error.message);
    process.exit(2);
  });
}
