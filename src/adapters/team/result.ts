import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { checkpointRef } from '../../domain/run-plan.ts';
import { withScratchFile } from '../git/baseline.ts';
import { type Checkout, git } from '../git/git.ts';
import { diff } from '../git/history.ts';
import { readRefs } from '../git/remote.ts';
import { removeWorktree } from '../git/worktree.ts';
import { homeFolder } from '../home.ts';

/** A team's work. `head` is kept from gc by the checkpoint of the job that landed last. */
export interface Result {
  base: string;
  head: string;
}

/** No job's id starts with an underscore. */
const baselineRef = (runId: string): string => checkpointRef(runId, '_baseline');

export async function keepBaseline(repository: Checkout, runId: string, baseline: string): Promise<void> {
  await git(repository, ['update-ref', baselineRef(runId), baseline]);
}

export async function isKept(repository: Checkout, runId: string): Promise<boolean> {
  return (await readRefs(repository, [baselineRef(runId)], '')).size > 0;
}

const appliedRef = (runId: string): string => checkpointRef(runId, '_applied');

export async function markApplied(repository: Checkout, runId: string, { head }: Result): Promise<void> {
  await git(repository, ['update-ref', appliedRef(runId), head]);
}

/** Whether the user has neither applied nor discarded a run. */
export async function isUndecided(repository: Checkout, runId: string): Promise<boolean> {
  const refs = await readRefs(repository, [checkpointRef(runId)], '');
  return refs.has(baselineRef(runId)) && !refs.has(appliedRef(runId));
}

/** As bytes, since a patch need not be UTF-8 text. */
export function patchOf(repository: Checkout, { base, head }: Result): Promise<Buffer> {
  return withScratchFile(async (path) => {
    await diff(repository, base, head, '--binary', `--output=${path}`);
    return readFile(path);
  });
}

/** The names of the worktrees that a run has on this machine. */
export function worktreesOf(runId: string): string[] {
  return readdirSync(homeFolder('worktrees')).filter((name) => name.startsWith(`${runId}-`));
}

/** Removes a run's own refs and worktrees, and nothing else. */
export async function discardResult(repository: Checkout, runId: string): Promise<void> {
  for (const name of worktreesOf(runId)) await removeWorktree(repository, name);
  const refs = await readRefs(repository, [checkpointRef(runId)], '');
  await git(repository, ['update-ref', '--stdin'], {
    input: [...refs.keys()].map((ref) => `delete ${ref}\n`).join(''),
  });
}
