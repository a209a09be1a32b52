import { findRoot } from '../../adapters/project/files.ts';
import { learningsFile, memoryFolder, readEntries } from '../../adapters/project/memory.ts';
import { addEntries, forgetEntries, migrateLearnings } from '../../adapters/project/memory-edits.ts';
import { LocusError, UsageError } from '../../domain/errors.ts';
import { type Entry, fold } from '../../domain/memory/entry.ts';
import { count, paragraphs } from '../../domain/text.ts';
import { interactive, type JsonOption, print, show, tell } from '../output.ts';
import { countEntries, renderGroups } from '../views/memory.ts';
import { type CategoryOption, findEntries } from './memory.ts';

export async function add(text: string, options: Omit<Entry, 'text'> & JsonOption): Promise<void> {
  if (!text.trim()) throw new UsageError('The entry is empty. Give its text: locus memory add "…"');
  const { category, title } = options;
  const added = await addEntries(findRoot(process.cwd()), [{ category, title, text }]);
  show(
    options,
    added,
    () => `${added.length > 0 ? 'Added to' : 'Already in'} ${memoryFolder}/${category}.md`,
  );
}

export async function forget(
  query: string,
  options: CategoryOption & JsonOption & { all?: boolean },
): Promise<void> {
  const root = findRoot(process.cwd());
  const matches = findEntries(root, query, options.category);
  if (matches.length === 0)
    throw new LocusError(`No entry holds "${query}". See them with \`locus memory list\`.`);
  // Without this, an entry whose whole text is part of another could never be named.
  const exact = matches.filter(({ text }) => fold(text) === fold(query));
  const chosen = options.all || exact.length === 0 ? matches : exact;
  if (chosen.length > 1 && !options.all) {
    tell(renderGroups(chosen));
    throw new UsageError(
      `${chosen.length} entries match, so none was removed. Give more of the text, or add --all.`,
    );
  }
  await forgetEntries(root, chosen);
  show(options, chosen, () => paragraphs(renderGroups(chosen), `Removed ${countEntries(chosen.length)}.`));
}

export async function reset(options: { confirm?: boolean }): Promise<void> {
  const root = findRoot(process.cwd());
  const entries = readEntries(root);
  const amount = countEntries(entries.length);
  if (entries.length > 0 && !options.confirm) {
    if (!interactive()) throw new UsageError(`This removes ${amount}. Add --confirm to go ahead.`);
    const { confirm } = await import('@clack/prompts');
    const answer = await confirm({
      message: `Remove ${amount}?`,
      initialValue: false,
      output: process.stderr,
    });
    if (answer !== true) return print('Nothing was removed.');
  }
  await forgetEntries(root, entries);
  return print(`Removed ${amount}.`);
}

export async function migrate(options: JsonOption): Promise<void> {
  const result = await migrateLearnings(findRoot(process.cwd()));
  show(
    options,
    result ?? { migrated: 0, duplicates: 0, otherBlocks: 0 },
    ({ migrated, duplicates, otherBlocks }) => {
      if (!result) return `There is no ${learningsFile}, so there is nothing to migrate.`;
      const rest =
        otherBlocks > 0 ? ` Its other text (${count(otherBlocks, 'block')}) is in conventions.md.` : '';
      return `Migrated ${countEntries(migrated)}, skipped ${count(duplicates, 'duplicate')}, and deleted ${learningsFile}.${rest}`;
    },
  );
}
