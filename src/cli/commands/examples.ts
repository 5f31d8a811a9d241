import type { Command } from 'commander';

export function define(command: Command): void {
  command.description('work with the examples and scenarios');
  command
    .command('validate')
    .description('hold every example and scenario to the specs')
    .option('--pack <dir...>', 'also the scenarios in this folder')
    .addHelpText(
      'after',
      '\nExit codes: 0 all match; 1 some do not; 2 bad usage.\n\nExample:\n  product-bff examples validate --pack ./our-scenarios',
    )
    .action(async ({ pack }: { pack?: string[] }) => {
      const { describeProblems, loadCatalogue } = await import('../../conformance/catalogue.js');
      const { loadSpecs } = await import('../../conformance/spec/specs.js');
      const { problems, counts } = loadCatalogue(loadSpecs(), pack);
      if (problems.length > 0) {
        console.error(describeProblems(problems));
        process.exitCode = 1;
      } else {
        console.log(
          `${counts.scenarios} scenarios and examples, and ${counts.inlineExamples} examples inside the API documents, match the specs.`,
        );
      }
    });
  command.addHelpText('after', '\nExample:\n  product-bff examples validate');
}
