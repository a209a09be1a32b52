import type { Command } from 'commander';
import { define } from '../define.ts';

export function addUi(program: Command): void {
  define(program, 'ui [run]', 'Open the Temporal Web UI, decoded for you alone, until Ctrl-C', [
    'locus ui',
    'locus ui last --no-open',
  ])
    .option('--no-open', 'only print the address')
    .action(async (run: string | undefined, options: { open: boolean }) =>
      (await import('../actions/ui.ts')).ui(run, options),
    );
}
