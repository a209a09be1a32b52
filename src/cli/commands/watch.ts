import type { Command } from 'commander';
import { define } from '../define.ts';
import { type RunOptions, withRunOptions } from './run-options.ts';

export function addWatch(program: Command): void {
  const watch = define(
    program,
    'watch',
    "Run issues labelled locus:auto and look after Locus's pull requests, in the background",
    ['locus watch', 'locus watch status', 'locus watch stop'],
  );
  withRunOptions(watch).action(async (options: RunOptions) =>
    (await import('../actions/watch.ts')).start(options),
  );
  define(watch, 'status', 'Show what the watch is doing', ['locus watch status --json']).action(async () =>
    (await import('../actions/watch.ts')).status(watch.opts()),
  );
  define(watch, 'stop', 'Stop watching. Runs that have begun go on', ['locus watch stop']).action(async () =>
    (await import('../actions/watch.ts')).stop(watch.opts()),
  );
}
