// No zod here: `locus memory` loads this file, and must start fast.

import { oneLine } from '../text.ts';

export const categories = {
  architecture: { title: 'Architecture', description: 'Package ownership, module boundaries, data flow' },
  conventions: { title: 'Conventions', description: 'Code style, naming, patterns' },
  decisions: { title: 'Decisions', description: 'Trade-off rationale: why X over Y' },
  preferences: { title: 'Preferences', description: 'User corrections, rejected approaches' },
  debugging: { title: 'Debugging', description: 'Non-obvious gotchas, environment quirks' },
} as const;

export type Category = keyof typeof categories;

export function isCategory(name: string): name is Category {
  return Object.hasOwn(categories, name);
}

export const categoryNames = Object.keys(categories).filter(isCategory);

export interface Entry {
  category: Category;
  /** The tag in `- **[Title]**: text`. A plain list item has none. */
  title?: string;
  text: string;
}

/** An entry as a Markdown list item. Later lines are indented, so that none can start a new entry. */
export function renderEntry({ category, title = categories[category].title, text }: Entry): string {
  return `- **[${title}]**: ${text.replaceAll(/\n(?=[^\n])/g, '\n  ')}`;
}

export function renderEntries(entries: Entry[]): string {
  return entries.map(renderEntry).join('\n');
}

/** Text as it is compared: letter case, line wrapping and the spelling of accents make no difference. */
export function fold(text: string): string {
  return text.normalize().toLowerCase().replaceAll(/\s+/g, ' ').trim();
}

export function searchEntries(entries: Entry[], query: string): Entry[] {
  const wanted = fold(query);
  return entries.filter(({ title, text }) => fold(title ? `${title}: ${text}` : text).includes(wanted));
}

/** An entry as it can be stored: plain line ends, no blank edges, and a title that its brackets can hold. */
export function tidy({ category, title, text }: Entry): Entry {
  const lines = text.trim().split(/\r\n?|\n/);
  return {
    category,
    title: oneLine(title?.replaceAll(/[[\]*]/g, '') ?? '') || undefined,
    text: lines.map((line) => line.trimEnd()).join('\n'),
  };
}
