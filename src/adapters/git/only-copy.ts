import { checkpointRef } from '../../domain/run-plan.ts';
import type { LaneView, RunView } from '../../domain/run-view.ts';
import { stampChanges } from './changes.ts';
import { type Checkout, git, tryGit } from './git.ts';
import { readRefs } from './remote.ts';
import { worktreeExists } from './worktree.ts';

/** What of a run exists elsewhere too. Ancestry cannot tell, since a squash merge makes new commits. */
export interface Copied {
  tips: string[];
  trees: Set<string>;
}

/** GitHub keeps a pull request's commits when its branch is gone. A bare branch has to be still there. */
async function isOnRemote(repository: Checkout & { remote?: string }, lane: LaneView): Promise<boolean> {
  if (!lane.pushed || !repository.remote) return false;
  if (lane.pullRequest) return true;
  const ask = ['ls-remote', '--', repository.remote, `refs/heads/${lane.branch}`];
  return (await tryGit(repository, ask, { timeoutMs: 60_000 })).stdout.startsWith(lane.pushed);
}

async function revisions(repository: Checkout, flags: string[], revs: string[]): Promise<string[]> {
  const args = ['rev-list', '--ignore-missing', ...flags, '--stdin'];
  // A format's lines come under `commit <id>` headers, which git cannot leave out before 2.33.
  return (await git(repository, args, { input: revs.join('\n') })).match(/^\w+$/gm) ?? [];
}

export async function findCopied(repository: Checkout & { remote?: string }, view: RunView): Promise<Copied> {
  const starts = view.lanes.flatMap(({ base, start }) => [base, start]);
  const pushed: string[] = [];
  for (const lane of view.lanes) if (await isOnRemote(repository, lane)) pushed.push(lane.pushed ?? '');
  const trees = await Promise.all([
    revisions(repository, ['--format=%T', '--no-walk'], starts),
    revisions(repository, ['--format=%T'], [...pushed, ...starts.map((start) => `^${start}`)]),
  ]);
  return { tips: [...starts, ...pushed], trees: new Set(trees.flat()) };
}

/** Whether a worktree has an edit or a commit that is nowhere else. One that git cannot read may have. */
export async function worktreeHoldsWork(worktree: Checkout, { trees }: Copied): Promise<boolean> {
  if (!worktreeExists(worktree)) return true;
  const { stdout: staged } = await tryGit(worktree, ['write-tree']);
  return !trees.has(staged) || Object.keys(await stampChanges(worktree)).length > 0;
}

/** Whether the run's refs keep a commit that is nowhere else. */
export async function refsHoldWork(repository: Checkout, runId: string, { tips }: Copied): Promise<boolean> {
  const refs = await readRefs(repository, [checkpointRef(runId)], '');
  const own = await revisions(repository, ['-1'], [...refs.values(), ...tips.map((tip) => `^${tip}`)]);
  return own.length > 0;
}
