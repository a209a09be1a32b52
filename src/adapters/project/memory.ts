import { join } from 'node:path';
import { categoryNames, type Entry } from '../../domain/memory/entry.ts';
import { parseEntries } from '../../domain/memory/parse.ts';
import { readText } from './files.ts';

export function readMemory(root: string): Entry[] {
  return categoryNames.flatMap((name) =>
    parseEntries(name, readText(join(root, '.locus/memory', `${name}.md`))),
  );
}
