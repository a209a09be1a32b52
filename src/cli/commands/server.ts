import type { Command } from 'commander';
import { define } from '../define.ts';
import type { JsonOption } from '../output.ts';

export function addServer(program: Command): void {
  const server = define(program, 'server', 'Look at or stop the embedded Temporal server and worker', [
    'locus server status',
  ]);
  define(server, 'status', 'Show whether the engine runs', ['locus server status --json'])
    .option('--json', 'print JSON')
    .action(async (options: JsonOption) => (await import('../actions/server.ts')).status(options));
  define(server, 'stop', 'Stop the engine. Open runs go on when the next command starts it', [
    'locus server stop',
  ]).action(async () => (await import('../actions/server.ts')).stop());
}
