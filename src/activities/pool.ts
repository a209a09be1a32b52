// What a pool's worker serves: the same activities, on its own clone, and the few that a pool adds.
import { existsSync } from 'node:fs';
import { Mutex } from 'async-mutex';
import { type Effort, stopProcesses } from '../adapters/job/workplace.ts';
import { gatherCommits, removeShared, shareCommit } from '../adapters/pool/checkpoints.ts';
import { saveClaim } from '../adapters/pool/claims.ts';
import { refreshClone } from '../adapters/pool/clone.ts';
import { cloneOf, type Host, localRun } from '../adapters/pool/host.ts';
import { readLogPieces } from '../adapters/pool/logs.ts';
import { runFolder } from '../adapters/run-folder.ts';
import { TransientError } from '../domain/errors.ts';
import { type JobSite, jobSiteSchema } from '../domain/job.ts';
import type { Claim, HostReport, LogPieces, LogsQuestion } from '../domain/pool.ts';
import { fullName } from '../domain/repository.ts';
import { type RunContext, runContextSchema } from '../domain/run-plan.ts';
import { activity, workOf } from './activity.ts';
import * as jobSteps from './job.ts';
import { deliverReplies, deliverReview, planIteration, planReview } from './pull-requests.ts';
import { labelIssues, pushBranch, savePullRequest } from './run.ts';

export interface PoolActivities {
  /** Takes a job, and returns the name of the worker that its steps go to. `last` had it until now. */
  claimJob: (site: JobSite, claim: Claim, last?: string) => Promise<string>;
  /** `results` are the commits that no branch holds. */
  closePooledRun: (run: RunContext, results: string[]) => Promise<void>;
  describeHost: () => Promise<HostReport>;
  readLogs: (question: LogsQuestion) => Promise<LogPieces>;
}

const holderOf = ({ run, job }: JobSite): string => `${run.id}/${job.id}`;

/** An image is a path on the user's machine, and must not name a file of this one. */
function localSite(host: Host, given: JobSite): JobSite {
  const site = jobSiteSchema.parse(given);
  return { ...site, run: localRun(host, site.run), job: { ...site.job, images: undefined } };
}

async function takeTurn(
  { slots, turns }: Host,
  name: string,
  site: JobSite,
  { signal }: Effort,
  work: () => Promise<unknown>,
): Promise<unknown> {
  if (name === 'stopJob') return work();
  const turn = turns.get(site.worktree) ?? new Mutex();
  turns.set(site.worktree, turn);
  const holder = holderOf(site);
  return turn.runExclusive(async () => {
    if (name !== 'prepareWorktree' && name !== 'callAgent') {
      slots.release(holder);
      return work();
    }
    await slots.take(holder, signal);
    return work().finally(() => (name === 'callAgent' ? slots.release(holder) : slots.keep(holder)));
  });
}

function jobActivities(host: Host): object {
  const steps = Object.entries(jobSteps).map(([name, step]) => [
    name,
    activity((effort, given: JobSite, ...args: unknown[]) => {
      const site = localSite(host, given);
      // A worker that comes back is sent the step that it was at as a new activity.
      const work = (): Promise<unknown> => workOf(step)({ ...effort, retried: true }, site, ...args);
      return takeTurn(host, name, site, effort, work);
    }),
  ]);
  return Object.fromEntries(steps) as object;
}

const runSteps = {
  labelIssues,
  pushBranch,
  savePullRequest,
  planReview,
  deliverReview,
  planIteration,
  deliverReplies,
};

function runActivities(host: Host): object {
  const steps = Object.entries(runSteps).map(([name, step]) => [
    name,
    activity((effort, run: RunContext, ...args: unknown[]) =>
      workOf(step)(effort, localRun(host, runContextSchema.parse(run)), ...args),
    ),
  ]);
  return Object.fromEntries(steps) as object;
}

export function poolActivities(host: Host): PoolActivities {
  const { name, clones, providers, sandbox, slots } = host;
  return {
    ...jobActivities(host),
    ...runActivities(host),

    claimJob: activity(async (_, given: JobSite, claim: Claim, last?: string) => {
      const site = localSite(host, given);
      // It listens on several queues, and another may have filled its last slot.
      if (!slots.tryTake(holderOf(site))) throw new TransientError(`The worker ${name} is full.`, 50);
      try {
        if (!existsSync(runFolder(site.run.id, 'jobs'))) await refreshClone(cloneOf(host, site.run.project));
        // It may have been here before it was there.
        if (last !== name) await stopProcesses(site);
        saveClaim(site.run.id, site.job.id, claim);
      } finally {
        slots.keep(holderOf(site));
      }
      return name;
    }),

    closePooledRun: activity(async (_, run: RunContext, results: string[]) => {
      const clone = cloneOf(host, run.project);
      if (results.length > 0) await gatherCommits(clone, 'origin', results);
      for (const commit of results) await shareCommit(clone, 'origin', run.id, commit, 'results');
      await removeShared(clone, 'origin', run.id);
    }),

    describeHost: async () => ({
      repositories: [...clones.values()].map(({ repository }) => fullName(repository)),
      providers,
      slots: slots.total,
      busy: slots.holders,
      sandbox: sandbox ? (sandbox.enabled ? sandbox.kind : 'none') : "each run's",
      draining: host.draining,
    }),

    readLogs: activity((_, question: LogsQuestion) =>
      readLogPieces(cloneOf(host, question.project).root, question),
    ),
  };
}
