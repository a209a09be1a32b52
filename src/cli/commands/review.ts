import { type Command, Option } from 'commander';
import { define } from '../define.ts';
import { type RunOptions, withRunOptions } from './run-options.ts';

export function addReview(program: Command): void {
  const command = define(
    program,
    'review [pull-requests...]',
    "Review pull requests, or else all of Locus's",
    ['locus review', 'locus review 57 --focus "error handling"', 'locus review 57 --dry-run'],
  )
    .option('--focus <topic>', 'what to look at above all; reviews a head again')
    .addOption(
      new Option('--dry-run', 'call the agent and print its review, but post nothing').conflicts('detach'),
    );
  withRunOptions(command).action(
    async (references: string[], options: RunOptions & { focus?: string; dryRun?: boolean }) => {
      await (await import('../actions/review.ts')).review(references, options);
    },
  );
}

export function addIterate(program: Command): void {
  const command = define(
    program,
    'iterate [number]',
    "Answer the comments, failing checks and conflicts of a pull request, or else of all of Locus's",
    ['locus iterate', 'locus iterate 42', 'locus iterate --sprint "Sign-in"'],
  )
    .addOption(new Option('--pr <number>', 'this pull request').conflicts('sprint'))
    .option('--sprint <name>', "this sprint's pull requests");
  withRunOptions(command).action(
    async (reference: string | undefined, options: RunOptions & { pr?: string; sprint?: string }) => {
      await (await import('../actions/review.ts')).iterate(reference, options);
    },
  );
}
