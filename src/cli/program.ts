import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };

export function createProgram(): Command {
  const program = new Command('locus')
    .description(manifest.description)
    .version(manifest.version)
    .showSuggestionAfterError()
    .exitOverride();
  return program;
}
