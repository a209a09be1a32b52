import type { Command } from 'commander';
import { define } from '../define.ts';

export function addDoctor(program: Command): void {
  define(program, 'doctor', 'Check git, GitHub, the provider, the sandbox and Temporal, and print each fix', [
    'locus doctor',
  ])
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../actions/doctor.ts')).doctor(options));
}
