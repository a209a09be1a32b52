import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { LocusError } from '../../domain/errors.ts';
import { withoutCopies, withoutNearCopies } from '../../domain/memory/duplicates.ts';
import { append, fileHeader, removeEntries } from '../../domain/memory/edit.ts';
import {
  type Category,
  categoryNames,
  type Entry,
  fold,
  renderEntries,
  tidy,
} from '../../domain/memory/entry.ts';
import { parseLearnings } from '../../domain/memory/legacy.ts';
import { oneLine } from '../../domain/text.ts';
import { editFile, exclusively } from './edits.ts';
import { createFile, readText } from './files.ts';
import { learningsFile, memoryFile, memoryFolder, readEntries } from './memory.ts';

export interface Migration {
  migrated: number;
  duplicates: number;
  /** Headings, paragraphs and code blocks, which went to `conventions.md`. */
  otherBlocks: number;
}

/** Makes git keep both sides when two branches add to the end of one file. It lives beside the files, so it needs no init. */
function allowMerges(root: string): void {
  createFile(join(root, memoryFolder, '.gitattributes'), '*.md merge=union\n');
}

function appendTo(root: string, category: Category, markdown: string): void {
  if (!markdown) return;
  allowMerges(root);
  editFile(memoryFile(root, category), (text) => append(text || fileHeader(category), markdown));
}

function store(root: string, entries: Entry[], sift: typeof withoutCopies): Entry[] {
  const fresh = sift(
    entries.map(tidy).filter(({ text }) => text),
    readEntries(root),
  );
  for (const name of categoryNames) {
    appendTo(root, name, renderEntries(fresh.filter(({ category }) => category === name)));
  }
  return fresh;
}

/** Creates the category files that are missing, and says whether there were any. */
export function createMemory(root: string): boolean {
  allowMerges(root);
  return categoryNames.map((name) => createFile(memoryFile(root, name), fileHeader(name))).includes(true);
}

/** Adds what a model drew from a transcript, less duplicates and near-duplicates. Returns what was added. */
export function appendLessons(root: string, lessons: Entry[]): Promise<Entry[]> {
  return exclusively(root, () => store(root, lessons, withoutNearCopies));
}

/** Adds what a person wrote. They may mean a small difference, so only an exact duplicate is dropped. */
export function addEntries(root: string, entries: Entry[]): Promise<Entry[]> {
  return exclusively(root, () => store(root, entries, withoutCopies));
}

/** Removes these entries, and leaves any that were added since they were read. */
export function forgetEntries(root: string, entries: Entry[]): Promise<void> {
  const unwanted = new Set(entries.map((entry) => JSON.stringify(entry)));
  return exclusively(root, () => {
    for (const category of categoryNames) {
      editFile(memoryFile(root, category), (text) =>
        removeEntries(category, text, (entry) => unwanted.has(JSON.stringify(entry))),
      );
    }
  });
}

/** Moves `LEARNINGS.md` into the category files. After a crash it can be run again, and adds nothing twice. */
export function migrateLearnings(root: string): Promise<Migration | undefined> {
  const path = join(root, learningsFile);
  return exclusively(root, () => {
    if (!existsSync(path)) return undefined;
    const { entries, rest } = parseLearnings(readText(path));
    const migrated = store(root, entries, withoutCopies).length;
    const conventions = (): string => fold(readText(memoryFile(root, 'conventions')));
    const before = conventions();
    appendTo(root, 'conventions', rest.filter((block) => !before.includes(fold(block))).join('\n\n'));

    const after = conventions();
    const missing =
      withoutCopies(entries, readEntries(root))[0]?.text ??
      rest.find((block) => !after.includes(fold(block)));
    if (missing) {
      throw new LocusError(
        `${learningsFile} is kept, because "${oneLine(missing, 60)}" does not read back from ${memoryFolder}/. Move it by hand.`,
      );
    }
    rmSync(path);
    return { migrated, duplicates: entries.length - migrated, otherBlocks: rest.length };
  });
}
