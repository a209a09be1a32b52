// The start of each of Locus's programs. Compiling their code takes longer than most commands' own work,
// so the build does that, and this loads the result. Another version of Node refuses it, and compiles as usual.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';

interface Chunk {
  exports: unknown;
}

const requirePackage = createRequire(import.meta.filename);
const chunks = new Map<string, Chunk>();

function load(name: string): unknown {
  if (!name.startsWith('./')) return requirePackage(name);
  const known = chunks.get(name);
  if (known) return known.exports;
  const chunk: Chunk = { exports: {} };
  chunks.set(name, chunk);
  const filename = join(import.meta.dirname, name);
  const cachedData = readFileSync(`${filename}.bin`);
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  const evaluate = script.runInThisContext() as (...scope: unknown[]) => void;
  evaluate(load, chunk, chunk.exports, filename, import.meta.dirname);
  return chunk.exports;
}

// Temporal's worker finds its thread this way.
load.resolve = (name: string): string => join(import.meta.dirname, `${name}.js`);

load(`./main-${basename(import.meta.filename)}`);
