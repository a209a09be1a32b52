import type { Command } from 'commander';
import { define } from '../define.ts';

export function addConfig(program: Command): void {
  const config = define(program, 'config', 'Read and change settings', ['locus config show']);

  define(config, 'show', 'Show the settings in force, and where each comes from', [
    'locus config show --json',
  ])
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../actions/config.ts')).showAll(options));

  define(config, 'get <key>', 'Print one setting', ['locus config get agent.maxParallel'])
    .option('--json', 'print JSON')
    .action(async (key, options) => (await import('../actions/config.ts')).get(key, options));

  define(config, 'set <key> <value>', 'Check a value and save it, by default for you alone', [
    'locus config set ai.model opus',
    'locus config set --team commands.verify "npm run check"',
  ])
    .option('--team', 'write .locus/settings.json, which is committed')
    .action(async (key, value, options) => (await import('../actions/config.ts')).set(key, value, options));

  define(config, 'unset <key>', 'Remove a saved value', ['locus config unset ai.model'])
    .option('--team', 'write .locus/settings.json, which is committed')
    .action(async (key, options) => (await import('../actions/config.ts')).unset(key, options));
}
