import { type Command, Option } from 'commander';
import { define } from '../define.ts';
import { type IssueRunOptions, withRunOptions } from './run-options.ts';

export function addRun(program: Command): void {
  const command = define(
    program,
    'run [issues...]',
    'Take issues, or else the open sprints, to pull requests',
    [
      'locus run 42',
      'locus run 42 43 44 --max-parallel 2',
      'locus run 42 --review',
      'locus run --sprint "Sign-in"',
      'locus run --resume --note "Use the existing parser"',
    ],
  )
    .option('--sprint <name>', 'run only this sprint')
    .addOption(new Option('--sequential', 'run one job at a time').conflicts('maxParallel'))
    .option('--resume', 'go on with a run that is paused or has a failed job')
    .addOption(
      new Option('--note <text>', 'tell the unfinished jobs something, and resume').implies({ resume: true }),
    )
    .option('--review', 'then review each pull request and answer the findings, until it is clean')
    .option('--take-over', 'work on an issue although someone else seems to')
    .addOption(
      new Option('--dry-run', 'show the plan and the prompts, and write nothing').conflicts([
        'resume',
        'note',
        'detach',
      ]),
    );
  withRunOptions(command).action(async (issues: string[], options: IssueRunOptions) => {
    await (await import('../actions/run.ts')).run(issues, options);
  });
}
