import { type Category, type Entry } from './entry.ts';

// A line scanner, because a full Markdown parser takes seconds over 10,000 entries.

/** A stretch of a file, from line `start` up to line `end`. The text of an item is without its bullet. */
export interface Block {
  kind: 'item' | 'heading' | 'prose' | 'markup';
  start: number;
  end: number;
  text: string;
}

const bullet = /^[ \t]*(?:[-*+•]|\d{1,9}[.)])[ \t]+(?=\S)/;
const heading = /^ {0,3}#{1,6}(?:\s|$)/;
const rule = /^ {0,3}(?:[-*_=] *){3,}$/;
const fence = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/;
const tag = /^(?:\*\*\[?([^*\n]{1,200}?)\]?(?:\*\* ?:|:\*\*)|\[([^\]\n]{1,200})\]:)\s+(?=\S)/;

function indentOf(line: string): number {
  return line.replaceAll('\t', '    ').search(/\S/);
}

/** For each line that opens a code block, a comment or front matter, the line after its close. */
function enclosures(lines: string[]): (start: number) => number | undefined {
  // What is never closed is plain text, so it cannot hide later entries. Remembering it keeps the scan linear.
  const unclosed = new Set<string>();
  const close = (marker: string, from: number, closes: (line: string) => boolean): number | undefined => {
    if (unclosed.has(marker)) return undefined;
    for (let at = from; at < lines.length; at++) if (closes(lines[at] ?? '')) return at + 1;
    unclosed.add(marker);
    return undefined;
  };
  return (start) => {
    const first = lines[start] ?? '';
    const marker = fence.exec(first)?.[1];
    const aligned = (line: string): boolean => indentOf(line) <= indentOf(first) + 1;
    if (marker)
      return close(
        marker,
        start + 1,
        (line) => line.trim().startsWith(marker) && /^[\s`~]+$/.test(line) && aligned(line),
      );
    if (first.trimStart().startsWith('<!--')) return close('<!--', start, (line) => line.includes('-->'));
    const frontMatter = start === 0 && first === '---' && /^[\w-]+:/.test(lines[1] ?? '');
    return frontMatter ? close('---', 1, (line) => line === '---') : undefined;
  };
}

/** Splits a Markdown file into top-level blocks. Every line that is not blank is in exactly one. */
export function parseBlocks(markdown: string): Block[] {
  const lines = markdown.split(/\r\n?|\n/).map((line) => line.trimEnd());
  const enclosureEnd = enclosures(lines);
  const blocks: Block[] = [];
  let itemIndent = 0;
  let margin = /^/;

  for (let start = 0, end = 1; start < lines.length; start = end, end++) {
    const line = lines[start] ?? '';
    if (!line) continue;
    const last = blocks.at(-1);
    const extend = (block: Block, text: string): void => {
      block.text += '\n'.repeat(start - block.end + 1) + text;
      block.end = end;
    };
    if (last?.kind === 'item' && indentOf(line) >= itemIndent + 2) {
      extend(last, line.replace(margin, ''));
      continue;
    }

    const enclosed = enclosureEnd(start);
    end = enclosed ?? end;
    const text = enclosed ? lines.slice(start, end).join('\n') : line;
    const marker = bullet.exec(line)?.[0];
    const follows = last?.end === start;
    if (rule.test(line) || (enclosed && !fence.test(line))) {
      blocks.push({ kind: 'markup', start, end, text });
    } else if (heading.test(line)) {
      blocks.push({ kind: 'heading', start, end, text });
    } else if (marker) {
      itemIndent = indentOf(line);
      margin = new RegExp(`^(?:\\t| {1,${marker.length}})`);
      blocks.push({ kind: 'item', start, end, text: line.slice(marker.length) });
    } else if (
      last &&
      ['item', 'prose'].includes(last.kind) &&
      (follows || (enclosed && lines[last.end - 1]?.endsWith(':')))
    ) {
      extend(last, text);
    } else {
      blocks.push({ kind: 'prose', start, end, text });
    }
  }
  return blocks;
}

/** Reads the title of `**[Title]**: text`, however its brackets and stars were typed. */
export function toEntry(category: Category, { text }: Pick<Block, 'text'>): Entry {
  const match = tag.exec(text);
  return match
    ? { category, title: match[1] ?? match[2], text: text.slice(match[0].length) }
    : { category, text };
}

export function parseEntries(category: Category, markdown: string): Entry[] {
  return parseBlocks(markdown)
    .filter(({ kind }) => kind === 'item')
    .map((block) => toEntry(category, block));
}
