import type { CategoryStats } from '../../adapters/project/memory.ts';
import { categories, categoryNames, type Entry } from '../../domain/memory/entry.ts';
import { count, paragraphs } from '../../domain/text.ts';

export function countEntries(amount: number): string {
  return count(amount, 'entry', 'entries');
}

function line({ category, title, text }: Entry): string {
  const label = title && title.toLowerCase() !== category ? `${title}: ` : '';
  return `  - ${label}${text.replaceAll('\n', '\n    ')}`;
}

export function renderGroups(entries: Entry[]): string {
  return paragraphs(
    ...categoryNames.map((name) => {
      const group = entries.filter(({ category }) => category === name);
      return group.length > 0 && `${categories[name].title} (${group.length})\n${group.map(line).join('\n')}`;
    }),
  );
}

function row(name: string, entries: number | string, bytes: number | string, modified = ''): string {
  return `${name.padEnd(13)}${String(entries).padStart(8)}${String(bytes).padStart(9)}  ${modified}`.trimEnd();
}

export function renderStats(stats: CategoryStats[]): string {
  const total = (key: 'entries' | 'bytes'): number => stats.reduce((sum, item) => sum + item[key], 0);
  return [
    row('Category', 'Entries', 'Bytes', 'Changed (UTC)'),
    ...stats.map(({ category, entries, bytes, modified }) =>
      row(category, entries, bytes, modified?.slice(0, 16).replace('T', ' ') ?? '-'),
    ),
    row('total', total('entries'), total('bytes')),
  ].join('\n');
}
