import MiniSearch from 'minisearch';
import { promptBudget } from '../prompt.ts';
import { type Entry, renderEntry } from './entry.ts';
import { terms } from './terms.ts';

export type Recall = (task: string, budget?: number) => Entry[];

/** A task says what it is about at its start. The rest of a long one is mostly logs. */
const queryCharacters = 6000;

function size(entry: Entry): number {
  return renderEntry(entry).length + 1;
}

function indexOf(entries: Entry[]): MiniSearch {
  const index = new MiniSearch({ fields: ['words'], tokenize: terms });
  index.addAll(entries.map(({ title = '', text }, id) => ({ id, words: `${title} ${text}` })));
  return index;
}

function rank(index: MiniSearch, task: string): number[] {
  const query = [...new Set(terms(task.slice(0, queryCharacters)))];
  return (
    index
      .search({ queries: query }, { tokenize: (term) => [term] })
      // MiniSearch multiplies by the number of words matched, which lets common words beat a rare one. This is plain BM25.
      .map(({ id, score, queryTerms }) => ({ id, score: score / queryTerms.length }))
      .toSorted((a, b) => b.score - a.score)
      .map(({ id }) => id)
  );
}

/**
 * Indexes the entries once. The result picks those that best match a task, best first, within a budget of characters.
 * Room that is left goes to the others, so a small memory reaches every prompt whole.
 */
export function createRecall(entries: Entry[]): Recall {
  const index = indexOf(entries);
  const sizes = entries.map(size);
  return (task, budget = promptBudget.memory) => {
    const picked: Entry[] = [];
    let room = budget;
    for (const id of new Set([...rank(index, task), ...entries.keys()])) {
      const entry = entries[id];
      const needed = sizes[id] ?? 0;
      if (!entry || needed > room) continue;
      picked.push(entry);
      room -= needed;
    }
    return picked;
  };
}
