// Workers share no disk, so commits travel through the remote.
import { checkpointRef } from '../../domain/run-plan.ts';
import { type Checkout, tryGit } from '../git/git.ts';
import { usesLargeFiles } from '../git/provision.ts';
import { pushLargeFiles, remoteError, timeoutMs } from '../git/remote.ts';
import { withLock } from '../lock.ts';

/** `checkpoints` go when their run ends. `results` hold a team's work until its user has fetched it. */
type Kind = 'checkpoints' | 'results';

const refsOf = (kind: Kind, runId: string): string => `refs/locus/${kind}/${runId}`;

async function push(checkout: Checkout, remote: string, refspec: string, ...flags: string[]): Promise<void> {
  const args = ['push', '--no-follow-tags', '--recurse-submodules=no', ...flags, '--', remote, refspec];
  const result = await tryGit(checkout, args, { timeoutMs });
  if (!result.ok)
    throw remoteError(checkout, result, 'git cannot push to refs/locus/', 'Check who may push there.');
}

async function fetch(checkout: Checkout, remote: string, refspecs: string[]): Promise<void> {
  const flags = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];
  const result = await tryGit(checkout, ['fetch', ...flags, '--', remote, ...refspecs], { timeoutMs });
  if (!result.ok) throw remoteError(checkout, result, 'git cannot fetch', 'Check that `git fetch` works.');
}

/** The ref is named after the commit, so a push that comes late can replace nothing. */
export async function shareCommit(
  checkout: Checkout,
  remote: string,
  runId: string,
  commit: string,
  kind: Kind = 'checkpoints',
): Promise<void> {
  if (usesLargeFiles(checkout)) await pushLargeFiles(checkout, remote, commit);
  await push(checkout, remote, `${commit}:${refsOf(kind, runId)}/${commit}`);
}

/** Fetches commits by id, unless they are here whole. */
export async function gatherCommits(checkout: Checkout, remote: string, commits: string[]): Promise<void> {
  const { ok } = await tryGit(checkout, ['rev-list', '--quiet', '--objects', ...commits, '--not', '--all']);
  if (!ok) await fetch(checkout, remote, [...new Set(commits)]);
}

/** Brings all that a run has shared to the refs that it would have on the embedded engine. */
export function gatherRun(checkout: Checkout, remote: string, runId: string): Promise<void> {
  const refspecs = (['checkpoints', 'results'] as const).map(
    (kind) => `+${refsOf(kind, runId)}/*:${checkpointRef(runId, `_${kind}`)}/*`,
  );
  return withLock(checkout.gitDir, () => fetch(checkout, remote, refspecs));
}

export function removeShared(
  checkout: Checkout,
  remote: string,
  runId: string,
  kind: Kind = 'checkpoints',
): Promise<void> {
  // No ref matches the source, so pruning deletes all that match the target, in one connection.
  return push(checkout, remote, `refs/locus/none/*:${refsOf(kind, runId)}/*`, '--prune');
}
