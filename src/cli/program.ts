import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addMemory } from './commands/memory.ts';
import { addRun } from './commands/run.ts';
import { addServer } from './commands/server.ts';

export function createProgram(): Command {
  const program = new Command('locus')
    .description(manifest.description)
    .version(manifest.version)
    .showSuggestionAfterError()
    .exitOverride();
  addRun(program);
  addMemory(program);
  addServer(program);
  return program;
}
