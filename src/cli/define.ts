import { type Command, InvalidArgumentError } from 'commander';

// A file in commands/ only declares a command. What it does is in actions/, imported when it runs,
// so that `--help` and light commands load nothing else.

export function examples(lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

/** Adds a command, with the examples that its help ends with. */
export function define(parent: Command, usage: string, description: string, shown: string[]): Command {
  return parent.command(usage).description(description).addHelpText('after', examples(shown));
}

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError('Expected a whole number above 0.');
  return Number(value);
}

/** Gathers the values of a flag that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
