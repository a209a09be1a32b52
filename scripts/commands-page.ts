// Renders docs/commands.md from the CLI's own help.
import type { Command } from 'commander';
import { createProgram } from '../src/cli/program.ts';

function sections(command: Command, path: string[]): string[] {
  let help = '';
  command.configureOutput({
    writeOut: (text) => (help += text),
    getOutHelpWidth: () => 100,
    getOutHasColors: () => false,
  });
  command.outputHelp();
  const own = `${'#'.repeat(Math.max(2, path.length))} ${path.join(' ')}\n\n\`\`\`\n${help.trim()}\n\`\`\``;
  return [own, ...command.commands.flatMap((child) => sections(child, [...path, child.name()]))];
}

export function commandsPage() {
  const intro = `# Commands

\`npm run docs\` makes this page from the CLI's help.

Results go to stdout, and progress to stderr. With no terminal there are no prompts, colours or redraws.

| Exit code | Meaning |
| --- | --- |
| 0 | Done |
| 1 | Failed |
| 2 | The command line is wrong |
| 3 | Paused, or waiting for a person |
| 130 | Interrupted |`;
  return `${[intro, ...sections(createProgram(), ['locus'])].join('\n\n')}\n`;
}
