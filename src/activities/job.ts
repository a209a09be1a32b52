import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { worktreeOf } from '../adapters/git/worktree.ts';
import { callForJob, type JobCall } from '../adapters/job/agent.ts';
import * as commits from '../adapters/job/commit.ts';
import { prepare } from '../adapters/job/prepare.ts';
import { verify } from '../adapters/job/verify.ts';
import { openWorkplace, stopProcesses, type Workplace } from '../adapters/job/workplace.ts';
import type { Change, JobSite, Progress } from '../domain/job.ts';
import { activity } from './activity.ts';

/** A step in a job's worktree. A command that a dead worker left running there is ended first. */
function jobActivity<Args extends unknown[], Result>(
  work: (place: Workplace, ...args: Args) => Promise<Result>,
): (site: JobSite, ...args: Args) => Promise<Result> {
  return activity(async (effort, site: JobSite, ...args: Args) => {
    if (effort.retried) await stopProcesses(site, 'commands');
    return work(openWorkplace(site, effort), ...args);
  });
}

export const prepareWorktree = jobActivity(
  async (place, { head, kept }: { head: string; kept?: Progress }) => {
    await prepare(place, head, kept);
    return place.checkout.root;
  },
);

export const callAgent = jobActivity((place, call: JobCall) => callForJob(place, call));
export const commitWork = jobActivity((place, progress: Progress) => commits.commitWork(place, progress));
export const replayChange = jobActivity((place, change: Change, onto: string) =>
  commits.replay(place, change, onto),
);
export const verifyChange = jobActivity((place, change: Change, green: boolean) =>
  verify(place, change, green),
);

/** Leaves a job at rest: nothing of it runs, and no git that died with the machine locks its index. */
export const stopJob = activity(async (_, site: JobSite) => {
  await Promise.all([stopProcesses(site, 'calls'), stopProcesses(site, 'commands')]);
  await rm(join(worktreeOf({ ...site.run, env: {} }, site.worktree).gitDir, 'index.lock'), { force: true });
});
