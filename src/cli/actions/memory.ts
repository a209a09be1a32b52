// The reads of `locus memory`. They start fast, so they load no zod and start no git.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findRoot } from '../../adapters/project/files.ts';
import { learningsFile, memoryStats, readEntries } from '../../adapters/project/memory.ts';
import { UsageError } from '../../domain/errors.ts';
import { type Category, type Entry, searchEntries } from '../../domain/memory/entry.ts';
import { count, paragraphs } from '../../domain/text.ts';
import { type JsonOption, show, tell } from '../output.ts';
import { renderGroups, renderStats } from '../views/memory.ts';

export interface CategoryOption {
  category?: Category;
}

function openMemory(): string {
  const root = findRoot(process.cwd());
  if (existsSync(join(root, learningsFile)))
    tell(`${learningsFile} is not shown. Bring it in with \`locus memory migrate\`.`);
  return root;
}

export function findEntries(root: string, query: string, category?: Category): Entry[] {
  if (!query.trim())
    throw new UsageError('The text to look for is empty. To see every entry: locus memory list');
  return searchEntries(readEntries(root, category && [category]), query);
}

export function list(options: CategoryOption & JsonOption): void {
  const entries = readEntries(openMemory(), options.category && [options.category]);
  show(options, entries, () => renderGroups(entries) || 'No entries yet. Add one with `locus memory add`.');
}

export function search(query: string, options: JsonOption): void {
  const found = findEntries(openMemory(), query);
  show(options, found, () =>
    paragraphs(renderGroups(found), `${count(found.length, 'match', 'matches')} for "${query}"`),
  );
}

export function stats(options: JsonOption): void {
  show(options, memoryStats(openMemory()), renderStats);
}
