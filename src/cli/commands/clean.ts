import { type Command, InvalidArgumentError } from 'commander';
import type { CleanOptions } from '../actions/clean.ts';
import { define } from '../define.ts';

function days(value: string): number {
  if (!/^\d{1,5}d?$/.test(value)) throw new InvalidArgumentError('Expected a number of days, such as 30.');
  return Number.parseInt(value);
}

export function addClean(program: Command): void {
  define(program, 'clean', 'Free the disk that is safe to free. The only copy of any work is kept', [
    'locus clean --dry-run',
    'locus clean --older-than 30',
  ])
    .option('--older-than <days>', 'also delete the runs that ended that long ago, with their logs', days)
    .option('--dry-run', 'only show what would be freed')
    .option('--json', 'print JSON')
    .action(async (options: CleanOptions) => (await import('../actions/clean.ts')).clean(options));
}
