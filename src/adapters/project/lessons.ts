import { renderEntries } from '../../domain/memory/entry.ts';
import { createRecall } from '../../domain/memory/recall.ts';
import { readMemory } from './memory.ts';

/** What the project's memory has to say about one task, as a prompt holds it. */
export function lessonsFor(root: string, task: string): string {
  return renderEntries(createRecall(readMemory(root))(task));
}
