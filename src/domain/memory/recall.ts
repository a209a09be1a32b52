import MiniSearch from 'minisearch';
import { type Entry, renderEntry } from './entry.ts';

export type Recall = (task: string, budget?: number) => Entry[];

/** Indexes the entries once. The result picks those that best match a task, within a budget of characters. */
export function createRecall(entries: Entry[]): Recall {
  const index = new MiniSearch({ fields: ['title', 'text'] });
  index.addAll(entries.map((entry, id) => ({ ...entry, id })));
  return (task, budget = 4000) => {
    const ranked = index.search(task).flatMap(({ id }) => entries[id] ?? []);
    let left = budget;
    return [...new Set([...ranked, ...entries])].filter(
      (entry) => (left -= renderEntry(entry).length + 1) >= 0,
    );
  };
}
