import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addMemory } from './commands/memory.ts';

export function createProgram(): Command {
  const program = new Command('locus')
    .description(manifest.description)
    .version(manifest.version)
    .showSuggestionAfterError()
    .exitOverride();
  addMemory(program);
  return program;
}
