import { type Command, Option } from 'commander';
import type { WorkerOptions } from '../actions/worker.ts';
import type { WorkersOptions } from '../actions/workers.ts';
import { define, positiveInteger } from '../define.ts';

export function addWorker(program: Command): void {
  const queue = new Option(
    '--queue <name>',
    'the pool, where a server has several (default: temporal.queue)',
  );
  define(program, 'worker', "Work for a pool on a shared Temporal server, with this machine's logins", [
    'locus worker --repo acme/app',
    'locus worker --repo acme/app --repo acme/site --slots 4',
  ])
    .requiredOption('--repo <owner/name...>', 'a repository to serve (repeatable)')
    .option('--slots <calls>', 'how many agent calls run at once', positiveInteger, 3)
    .addOption(queue)
    .addOption(new Option('--sandbox <kind>', 'the sandbox').choices(['os', 'docker']))
    .option('--no-sandbox', 'run agents, setup, verify and hooks unconfined')
    .addOption(
      new Option('--trust-runs', "let each run's sandbox settings replace this worker's").conflicts(
        'sandbox',
      ),
    )
    .action(async (options: WorkerOptions) => (await import('../actions/worker.ts')).work(options));

  define(program, 'workers', "List the pool's workers", ['locus workers'])
    .addOption(queue)
    .option('--json', 'print JSON')
    .action(async (options: WorkersOptions) => (await import('../actions/workers.ts')).list(options));
}
