import { type Command, InvalidArgumentError, Option } from 'commander';
import { type Category, categoryNames, isCategory } from '../../domain/memory/entry.ts';
import { define } from '../define.ts';

function parseCategory(value: string): Category {
  const name = value.toLowerCase();
  if (!isCategory(name)) throw new InvalidArgumentError(`Expected one of ${categoryNames.join(', ')}.`);
  return name;
}

function categoryOption(description: string): Option {
  return new Option('-c, --category <name>', description).choices(categoryNames).argParser(parseCategory);
}

export function addMemory(program: Command): void {
  const memory = define(program, 'memory', 'Read and edit the lessons that agents are given', [
    'locus memory list',
    'locus memory search docker',
  ]);

  define(memory, 'list', 'List the entries, by category', ['locus memory list --category architecture'])
    .addOption(categoryOption('only this category'))
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../actions/memory.ts')).list(options));

  define(memory, 'search <query...>', 'Find every entry that holds a text, in any letter case', [
    'locus memory search sandbox',
  ])
    .option('--json', 'print JSON')
    .action(async (query, options) =>
      (await import('../actions/memory.ts')).search(query.join(' '), options),
    );

  define(memory, 'stats', "Show each category's entries, size and last change", ['locus memory stats'])
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../actions/memory.ts')).stats(options));

  define(memory, 'add <text...>', 'Add an entry', [
    'locus memory add "Money is stored in cents" -c decisions --title Money',
  ])
    .addOption(categoryOption('where it belongs').default('conventions'))
    .option('--title <title>', "a few words that name it (default: the category's name)")
    .option('--json', 'print JSON')
    .action(async (text, options) =>
      (await import('../actions/memory-edits.ts')).add(text.join(' '), options),
    );

  define(memory, 'forget <query...>', 'Remove the entry that holds a text', [
    'locus memory forget "stored in cents"',
  ])
    .addOption(categoryOption('look only in this category'))
    .option('--all', 'remove every match, when there are several')
    .option('--json', 'print JSON')
    .action(async (query, options) =>
      (await import('../actions/memory-edits.ts')).forget(query.join(' '), options),
    );

  define(memory, 'reset', 'Remove all entries, and keep headings and prose', ['locus memory reset --confirm'])
    .option('--confirm', 'do not ask first')
    .action(async (options) => (await import('../actions/memory-edits.ts')).reset(options));

  define(memory, 'migrate', 'Move .locus/LEARNINGS.md into the category files, then delete it', [
    'locus memory migrate',
  ])
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../actions/memory-edits.ts')).migrate(options));
}
