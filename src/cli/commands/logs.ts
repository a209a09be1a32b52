import type { Command } from 'commander';
import type { LogsOptions } from '../actions/logs.ts';
import { define } from '../define.ts';

export function addLogs(program: Command): void {
  define(program, 'logs [issue-or-run]', 'Show what the agents and commands of a run said and did', [
    'locus logs',
    'locus logs 42 -f',
    'locus logs r3f9 --job review',
  ])
    .option('-f, --follow', 'keep printing until the run ends')
    .option('--job <job>', 'only this job')
    .option('--json', 'print one JSON object a line')
    .action(async (reference: string | undefined, options: LogsOptions) =>
      (await import('../actions/logs.ts')).logs(reference, options),
    );
}
