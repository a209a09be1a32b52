import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { whileRoom } from '../adapters/disk-room.ts';
import { worktreeOf } from '../adapters/git/worktree.ts';
import { homeFolder } from '../adapters/home.ts';
import { callForJob, type JobCall } from '../adapters/job/agent.ts';
import * as commits from '../adapters/job/commit.ts';
import { prepare } from '../adapters/job/prepare.ts';
import { verify } from '../adapters/job/verify.ts';
import { openWorkplace, stopProcesses, type Workplace } from '../adapters/job/workplace.ts';
import { gatherCommits, shareCommit } from '../adapters/pool/checkpoints.ts';
import type { Change, JobSite, Progress } from '../domain/job.ts';
import { isShareable } from '../domain/pool.ts';
import { activity } from './activity.ts';

/** A step in a job's worktree. A command that a dead worker left running there is ended first. */
function jobActivity<Args extends unknown[], Result>(
  work: (place: Workplace, ...args: Args) => Promise<Result>,
): (site: JobSite, ...args: Args) => Promise<Result> {
  return activity(async (effort, site: JobSite, ...args: Args) => {
    if (effort.retried) await stopProcesses(site, 'commands');
    const folders = [homeFolder('worktrees'), homeFolder('private'), site.run.gitDir];
    return whileRoom(folders, async (full) => {
      const signal = AbortSignal.any([effort.signal, full]);
      return work(openWorkplace(site, { ...effort, signal }), ...args);
    });
  });
}

/** In a pool, another worker may have made these commits. */
async function gather({ run, repository }: Workplace, ...ids: (string | undefined)[]): Promise<void> {
  const named = ids.filter((id) => id !== undefined);
  if (run.pool) await gatherCommits(repository, 'origin', named);
}

/** In a pool, a step's commit is on the remote before anyone hears of it. */
async function share<Made extends Change | undefined>(
  { run, repository }: Workplace,
  change: Made,
): Promise<Made> {
  if (run.pool && change && isShareable(change))
    await shareCommit(repository, 'origin', run.id, change.commit);
  return change;
}

export const prepareWorktree = jobActivity(
  async (place, { head, kept }: { head: string; kept?: Progress }) => {
    await gather(place, head, place.lane.base, place.job.merge, kept?.change?.commit ?? kept?.base);
    await prepare(place, head, kept);
    return place.checkout.root;
  },
);

export const callAgent = jobActivity((place, call: JobCall) => callForJob(place, call));
export const commitWork = jobActivity(async (place, progress: Progress) =>
  share(place, await commits.commitWork(place, progress)),
);
export const replayChange = jobActivity(async (place, change: Change, onto: string) => {
  await gather(place, onto);
  return share(place, await commits.replay(place, change, onto));
});
export const verifyChange = jobActivity((place, change: Change, green: boolean) =>
  verify(place, change, green),
);

/** Leaves a job at rest: nothing of it runs, and no git that died with the machine locks its index. */
export const stopJob = activity(async (_, site: JobSite) => {
  await stopProcesses(site);
  await rm(join(worktreeOf({ ...site.run, env: {} }, site.worktree).gitDir, 'index.lock'), { force: true });
});
