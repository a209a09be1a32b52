import { statSync } from 'node:fs';
import { join } from 'node:path';
import { categories, type Category, categoryNames, type Entry } from '../../domain/memory/entry.ts';
import { parseLearnings } from '../../domain/memory/legacy.ts';
import { parseBlocks, parseEntries, toEntry } from '../../domain/memory/parse.ts';
import { readText } from './files.ts';

export interface CategoryStats {
  category: Category;
  entries: number;
  bytes: number;
  modified: string | null;
}

export const memoryFolder = '.locus/memory';
export const learningsFile = '.locus/LEARNINGS.md';

export function memoryFile(root: string, category: Category): string {
  return join(root, memoryFolder, `${category}.md`);
}

export function readEntries(root: string, wanted = categoryNames): Entry[] {
  return wanted.flatMap((category) => parseEntries(category, readText(memoryFile(root, category))));
}

/** All that a prompt can recall: the entries, the prose among them, and a `LEARNINGS.md` not yet migrated. */
export function readMemory(root: string): Entry[] {
  const current = categoryNames.flatMap((category) =>
    parseBlocks(readText(memoryFile(root, category)))
      .filter(
        ({ kind, text }) =>
          kind === 'item' || (kind === 'prose' && text !== categories[category].description),
      )
      .map((block) => toEntry(category, block)),
  );
  // Locus 0.26 copied entries out of that file and left it there.
  const known = new Set(current.map(({ text }) => text));
  const { entries } = parseLearnings(readText(join(root, learningsFile)));
  return [...current, ...entries.filter(({ text }) => !known.has(text))];
}

export function memoryStats(root: string): CategoryStats[] {
  return categoryNames.map((category) => {
    const file = statSync(memoryFile(root, category), { throwIfNoEntry: false });
    const entries = readEntries(root, [category]).length;
    return { category, entries, bytes: file?.size ?? 0, modified: file?.mtime.toISOString() ?? null };
  });
}
