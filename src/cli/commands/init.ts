import type { Command } from 'commander';
import { define } from '../define.ts';

export function addInit(program: Command): void {
  define(program, 'init', 'Write .locus/ with what is detected, and create the labels', ['locus init'])
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../actions/init.ts')).init(options));
}
