// The start of each of Locus's programs. Compiling their code takes longer than most commands' own work,
// so the build does that, and this loads the result.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { Script } from 'node:vm';

interface Chunk {
  exports: unknown;
}

const requirePackage = createRequire(import.meta.filename);
// The build fills in the variable. Node 20 would take code that was compiled on another platform, and crash.
const isPrecompiled = process.env.BUILT_ON === `${process.version} ${process.platform} ${process.arch}`;
const chunks = new Map<string, Chunk>();

function load(name: string): unknown {
  if (!name.startsWith('./')) return requirePackage(name);
  const known = chunks.get(name);
  if (known) return known.exports;
  const chunk: Chunk = { exports: {} };
  chunks.set(name, chunk);
  const filename = join(import.meta.dirname, name);
  const cachedData = isPrecompiled ? readFileSync(`${filename}.bin`) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  const evaluate = script.runInThisContext() as (...scope: unknown[]) => void;
  evaluate(load, chunk, chunk.exports, filename, import.meta.dirname);
  return chunk.exports;
}

// Temporal's worker finds its thread this way.
load.resolve = (name: string): string => join(import.meta.dirname, `${name}.js`);

load(`./main-${basename(import.meta.filename)}`);
