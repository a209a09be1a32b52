import type { Command } from 'commander';
import { define } from '../define.ts';
import type { JsonOption } from '../output.ts';

export function addStatus(program: Command): void {
  define(program, 'status', 'Show what needs you, the open runs, the sprints and the pull requests', [
    'locus status',
  ])
    .option('--json', 'print JSON')
    .action(async (options: JsonOption) => (await import('../actions/status.ts')).status(options));
}
