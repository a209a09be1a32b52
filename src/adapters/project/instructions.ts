import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { paragraphs } from '../../domain/text.ts';
import { createFile, readText } from './files.ts';

const instructionFiles = ['LOCUS.md', '.locus/LOCUS.md'];

const template = `<!--
Locus puts this file at the top of every prompt, without this comment.
Write what a new teammate needs on day one: what the project is, where things live,
the rules that the code does not show, and what to leave alone.
-->`;

/** Both `LOCUS.md` files as one text, which is empty until someone has written in one. */
export function readInstructions(root: string): string {
  const texts = instructionFiles.map((file) => readText(join(root, file)).replace(template, '').trim());
  // One file may be a link to the other.
  return paragraphs(...new Set(texts));
}

/** Writes the template unless the project has instructions, and says whether it did. */
export function createInstructions(root: string): boolean {
  if (instructionFiles.some((file) => existsSync(join(root, file)))) return false;
  return createFile(join(root, '.locus/LOCUS.md'), `${template}\n`);
}
