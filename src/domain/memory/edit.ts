import { LocusError } from '../errors.ts';
import { categories, type Category, type Entry } from './entry.ts';
import { parseBlocks, toEntry } from './parse.ts';

// Each edit leaves every other byte of the file as it was.

export function fileHeader(category: Category): string {
  const { title, description } = categories[category];
  return `# ${title}\n\n${description}\n\n`;
}

function countItems(markdown: string): number {
  return parseBlocks(markdown).filter(({ kind }) => kind === 'item').length;
}

/** Adds Markdown at the end, with the file's own line ends. Only one list item may directly follow another. */
export function append(markdown: string, addition: string): string {
  const lineEnd = /\r\n?|\n/.exec(markdown)?.[0] ?? '\n';
  const continuesList = addition.startsWith('- ') && parseBlocks(markdown).at(-1)?.kind === 'item';
  const present = markdown.slice(markdown.trimEnd().length).split(/\r\n?|\n/).length - 1;
  const gap = '\n'.repeat(Math.max(0, (continuesList ? 1 : 2) - present));
  // A last line of spaces would indent the addition.
  const start = gap || (/[\r\n]$/.test(markdown) ? '' : '\n');
  const result = markdown + `${start}${addition}\n`.replaceAll('\n', lineEnd);
  if (countItems(result) >= countItems(markdown) + countItems(addition)) return result;
  throw new LocusError(
    'A file in .locus/memory/ opens a comment or code block and never closes it, which would hide entries. Close it, and try again.',
  );
}

export function removeEntries(
  category: Category,
  markdown: string,
  unwanted: (entry: Entry) => boolean,
): string {
  const lines = markdown.split(/(?<=\n|\r(?!\n))/);
  for (const block of parseBlocks(markdown)) {
    if (block.kind === 'item' && unwanted(toEntry(category, block))) lines.fill('', block.start, block.end);
  }
  return lines.join('');
}
