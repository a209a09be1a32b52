import type { Command } from 'commander';
import type * as Reading from '../actions/runs.ts';
import type { ExportOptions } from '../actions/runs-export.ts';
import type { OutputsOptions } from '../actions/runs-outputs.ts';
import type * as Steering from '../actions/runs-steer.ts';
import { examples, define, positiveInteger } from '../define.ts';
import type { JsonOption } from '../output.ts';
import { type RunOptions, withRunOptions } from './run-options.ts';

type Reference = string | undefined;

const reading = (): Promise<typeof Reading> => import('../actions/runs.ts');
const steering = (): Promise<typeof Steering> => import('../actions/runs-steer.ts');

function withJson(parent: Command, usage: string, description: string, examples: string[]): Command {
  return define(parent, usage, description, examples).option('--json', 'print JSON');
}

function addReading(runs: Command): void {
  withJson(runs, 'list', 'List the runs, newest first', ['locus runs list --open'])
    .option('--open', 'only those that have not ended')
    .option('--limit <runs>', 'at most this many', positiveInteger)
    .action(async (options: Reading.ListOptions) => (await reading()).list(options));
  withJson(runs, 'show [run]', 'Show what happened and what it cost, with a timeline', [
    'locus runs show 42',
  ]).action(async (run: Reference, options: JsonOption) => (await reading()).showRun(run, options));
  withJson(runs, 'activity [run]', 'List what the run and its agents did', [
    'locus runs activity --search fallback',
  ])
    .option('--search <words>', 'only what has these words: a model, a member, an event, any text')
    .action(async (run: Reference, options: Reading.ActivityOptions) =>
      (await reading()).activity(run, options),
    );
  withJson(runs, 'outputs [run]', 'List the files that the run made, changed or deleted', [
    'locus runs outputs 42 --open docs/guide.md',
  ])
    .option('--open [file]', "open one in the system's app for it")
    .action(async (run: Reference, options: OutputsOptions) =>
      (await import('../actions/runs-outputs.ts')).outputs(run, options),
    );
  withJson(runs, 'log [run]', 'Print the technical log: the raw events', [
    'locus runs log last --json',
  ]).action(async (run: Reference, options: JsonOption) => (await reading()).log(run, options));
  withJson(runs, 'export [run]', 'Write a redacted report of the run, as one HTML file', [
    'locus runs export 42 -o report.html',
  ])
    .option('-o, --output <file>', 'default: locus-<run>.html')
    .action(async (run: Reference, options: ExportOptions) =>
      (await import('../actions/runs-export.ts')).exportRun(run, options),
    );
}

function withRetryOptions(command: Command): Command {
  return command
    .option('--run <run>', 'the run that has the job')
    .option('--detach', 'leave the run to go on in the background');
}

function addSteering(runs: Command): void {
  withJson(runs, 'attach [run]', 'Follow a run on the live board', ['locus runs attach last']).action(
    async (run: Reference, options: JsonOption) => (await steering()).attach(run, options),
  );
  withJson(runs, 'pause [run]', 'Stop the agents, and keep their edits', ['locus runs pause 42']).action(
    async (run: Reference, options: JsonOption) => (await steering()).pause(run, options),
  );
  withRunOptions(
    define(runs, 'resume [run]', 'Go on with a run that is paused or has a failed job', [
      'locus runs resume --note "Use the existing parser" --budget costUsd=20',
    ])
      .option('--note <text>', 'tell the unfinished jobs something')
      .option('--take-over', 'work on an issue although someone else seems to'),
  ).action(async (run: Reference, options: Steering.ResumeOptions) =>
    (await steering()).resume(run, options),
  );
  withJson(runs, 'stop [run]', 'End a run, or stop one job. The work is kept', [
    'locus runs stop r3f9',
    'locus runs stop --job 42',
  ])
    .option('--job <job>', 'stop only this job')
    .action(async (run: Reference, options: JsonOption & { job?: string }) =>
      (await steering()).stop(run, options),
    );
  withRetryOptions(
    withJson(runs, 'retry <job>', 'Redo a job and those that depend on it', ['locus runs retry 42']),
  ).action(async (job: string, options: Steering.RetryOptions) =>
    (await steering()).retry(job, undefined, options),
  );
  withRetryOptions(
    withJson(runs, 'reassign <job> <member-or-model>', 'Redo a job with another member or model', [
      'locus runs reassign 42 opus',
      'locus runs reassign 42 codex',
    ]),
  ).action(async (job: string, to: string, options: Steering.RetryOptions) =>
    (await steering()).retry(job, to, options),
  );
  withRunOptions(
    define(runs, 'replay [run]', 'Start a new run with the same baseline and plan', [
      'locus runs replay 42 --model opus',
    ]),
  ).action(async (run: Reference, options: RunOptions) =>
    (await import('../actions/runs-replay.ts')).replay(run, options),
  );
}

export function addRuns(program: Command): void {
  const runs = define(
    program,
    'runs',
    'See and steer runs. Name one by the start of its id, an issue, or "last"',
    ['locus runs', 'locus runs show last', 'locus runs retry 42'],
  );
  // A subcommand, since a flag of `runs` itself would be taken from all the others.
  runs
    .command('browse', { isDefault: true })
    .description('Browse the runs in a terminal, and list them elsewhere (the default)')
    .addHelpText('after', examples(['locus runs --open']))
    .option('--open', 'only those that have not ended')
    .option('--json', 'print JSON')
    .action(async (options: Reading.ListOptions) => (await reading()).list(options, true));
  addReading(runs);
  addSteering(runs);
}
