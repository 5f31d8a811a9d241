import { type Command, Option } from 'commander';
import type { KitOptions } from '../../kit/kit';

const choice = (flags: string, description: string, choices: string[]): Option =>
  new Option(flags, description).choices(choices).default(choices[0]);

export function define(command: Command): void {
  command
    .description("write the folder that an agent's run starts from")
    .argument('<dir>', 'a new or empty folder')
    .addOption(choice('--level <level>', 'production includes core', ['core', 'production']))
    .addOption(
      choice('--sensors <when>', 'when the agent runs them; none gives the brief alone', [
        'during',
        'final',
        'none',
      ]),
    )
    .option('--conflict', 'plant one example that contradicts the brief, and record it beside the folder')
    .addOption(choice('--format <format>', 'harbor wraps the kit as a Harbor task', ['folder', 'harbor']))
    .option('--owner <handle>', 'who reviews changes to the expectations, if runs are pull requests')
    .addHelpText('after', '\nExamples:\n  product-bff kit ./kit\n  product-bff kit ./task --format harbor')
    .action(async (dir: string, options: KitOptions) => {
      const { writeKit } = await import('../../kit/kit.js');
      const templates = await import('../../guard/practices/templates.js');
      const workflow = await import('../../guard/practices/workflow.js');
      console.log(writeKit(dir, options, { ...templates, ...workflow }));
    });
}
