import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Output, workOf } from '../../domain/outputs.ts';
import type { RunView } from '../../domain/run-view.ts';
import { homeFolder } from '../home.ts';
import { type Checkout, git } from './git.ts';
import { changedFiles } from './history.ts';

const changes: Record<string, Output['change']> = { A: 'created', D: 'deleted', R: 'renamed' };

/** A run's files. They come from its commits, so it does not matter how they were written, or where. */
export async function readOutputs(repository: Checkout, view: RunView): Promise<Output[]> {
  const outputs: Output[] = [];
  for (const work of workOf(view)) {
    for (const { path, status } of await changedFiles(repository, work.from, work.to))
      outputs.push({ path, change: changes[status] ?? 'changed', ...work });
  }
  return outputs;
}

export function copiesFolder(): string {
  return homeFolder('private', 'outputs');
}

/** Copies an output to a plain file, which is never a link or a program. Says whether it was one. */
export async function copyOutput(
  repository: Checkout,
  { path, change, from, to }: Output,
): Promise<{ copy: string; isPlain: boolean }> {
  const commit = change === 'deleted' ? from : to;
  const copy = join(copiesFolder(), commit.slice(0, 12), path);
  await mkdir(dirname(copy), { recursive: true });
  const [entry] = await Promise.all([
    git(repository, ['--literal-pathspecs', 'ls-tree', commit, '--', path]),
    git(repository, ['cat-file', '--filters', `${commit}:${path}`], { file: copy }),
  ]);
  return { copy, isPlain: entry.startsWith('100644') };
}
