import type { Category, Entry } from './entry.ts';

export function parseEntries(category: Category, markdown: string): Entry[] {
  return [...markdown.matchAll(/^[-*+] +(?:\*\*\[([^\]\n]+)\]\*\*: *)?(.+)/gm)].map(
    ([, title, text = '']) => ({
      category,
      title,
      text,
    }),
  );
}
