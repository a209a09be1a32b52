import { type Category, type Entry, fold, isCategory } from './entry.ts';
import { parseBlocks, toEntry } from './parse.ts';

/** What a `LEARNINGS.md` holds: its entries, and every other block that a person wrote. */
export interface Learnings {
  entries: Entry[];
  rest: string[];
}

const renamedTags = new Map<string, Category>([
  ['packages', 'architecture'],
  ['user preferences', 'preferences'],
]);

/** The lines that Locus 0.26 put in every such file. */
const boilerplate = new Set([
  '# Learnings',
  'This file captures important lessons, decisions, and corrections made during development.',
  'It is read by AI agents before every task to avoid repeating mistakes and to follow established patterns.',
  '<!-- Add learnings below this line. Format: - **[Category]**: Description -->',
]);

function categorize(entry: Entry): Entry {
  const tag = fold(entry.title ?? '');
  return { ...entry, category: isCategory(tag) ? tag : (renamedTags.get(tag) ?? 'conventions') };
}

export function parseLearnings(markdown: string): Learnings {
  const blocks = parseBlocks(markdown);
  return {
    entries: blocks
      .filter(({ kind }) => kind === 'item')
      .map((block) => categorize(toEntry('conventions', block))),
    rest: blocks
      .filter(({ kind, text }) => kind !== 'item' && !text.split('\n').every((line) => boilerplate.has(line)))
      .map(({ text }) => text.trim()),
  };
}
