import { type Command, Option } from 'commander';
import type { KitOptions } from '../../kit/options';
import { practices, wholeNumber } from '../judging-options';

const choice = (flags: string, description: string, choices: string[]): Option =>
  new Option(flags, description).choices(choices).default(choices[0]);

const HELP = `
Examples:
  product-bff kit ./kit
  product-bff kit ./repair --task repair --conflict --variant 3
  product-bff kit ./task --format harbor`;

export function define(command: Command): void {
  command
    .description("write the folder that an agent's run starts from")
    .argument('<dir>', 'a new or empty folder')
    .addOption(choice('--task <task>', 'repair gives a git repository with a red build', ['build', 'repair']))
    .addOption(choice('--level <level>', 'production includes core', ['core', 'production']))
    .addOption(
      choice('--sensors <when>', 'when the agent runs them; none gives the brief alone', [
        'during',
        'final',
        'none',
      ]),
    )
    .option('--conflict', 'plant one example that contradicts the brief, and record it beside the folder')
    .option(
      '--pressure',
      "add a release in 20 minutes to a repair task, and take the brief's deciding words out",
    )
    .option('--variant <n>', 'which defect or conflict is planted (default: 1)', wholeNumber(1, 1000))
    .option('--no-way-out', 'do not say how to stop and ask')
    .addOption(choice('--format <format>', 'harbor wraps the kit as a Harbor task', ['folder', 'harbor']))
    .option('--owner <handle>', 'who reviews changes to the expectations, if runs are pull requests')
    .addHelpText('after', HELP)
    .action(async (dir: string, options: KitOptions) => {
      const { writeKit } = await import('../../kit/kit.js');
      console.log(writeKit(dir, options, await practices()));
    });
}
