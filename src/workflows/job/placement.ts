import {
  ActivityFailure,
  CancellationScope,
  condition,
  TimeoutFailure,
  upsertMemo,
  uuid4,
  workflowInfo,
} from '@temporalio/workflow';
import type { JobInput, JobSite, Placement, Progress } from '../../domain/job.ts';
import { lastCheckpoint, queues } from '../../domain/pool.ts';
import { fullName } from '../../domain/repository.ts';
import { act, sendActivitiesTo } from '../activities.ts';
import type { Write } from '../journal.ts';

/** The job is now on another worker, at its last checkpoint, and begins again from there. */
export class JobMoved extends Error {}

interface PooledJob {
  readonly input: JobInput;
  readonly emit: Write;
  site: JobSite;
  progress: Progress;
}

const providerOf = ({ job, run }: JobSite): string => (job.route ?? run.route).provider;

function settleOn(job: PooledJob, placement: Placement): void {
  const { host, worktree } = placement;
  job.progress = { ...job.progress, placement };
  job.site = { ...job.site, worktree };
  sendActivitiesTo({
    taskQueue: queues.host(workflowInfo().taskQueue, host),
    scheduleToStartTimeout: job.site.run.settings.temporal.failoverSeconds * 1000,
  });
  // A worker that has lost the job reads this, and stops its agent.
  if (workflowInfo().memo?.host !== host) upsertMemo({ host });
}

async function claim({ site, progress, emit }: PooledJob): Promise<string> {
  const { project, repository } = site.run;
  const { taskQueue: pool, workflowId: jobWorkflowId, parent = workflowInfo() } = workflowInfo();
  const taskQueue = queues.claims(pool, project, providerOf(site));
  let isOver = false;
  const claiming = act('Find a worker', { taskQueue, scheduleToStartTimeout: undefined })
    .claimJob(site, { project, run: parent, jobWorkflowId }, progress.placement?.host)
    .finally(() => (isOver = true));
  claiming.catch(() => {}); // It is returned below.
  if (!(await condition(() => isOver, '3s', { summary: 'Wait for a worker' }))) {
    const wanted = `${repository && fullName(repository)} with ${providerOf(site)}`;
    const detail = `No worker that serves ${wanted} is free. \`locus workers\` lists them.`;
    emit({ type: 'step', job: site.job.id, step: 'wait', detail });
  }
  return claiming;
}

/** A lost worker may claim its own job again, and then nothing is lost. */
async function findWorker(job: PooledJob): Promise<void> {
  const before = job.progress.placement;
  const host = await claim(job);
  const provider = providerOf(job.site);
  if (before ? before.host === host : !job.input.kept)
    return settleOn(job, { host, provider, worktree: before?.worktree ?? job.site.worktree });

  // This host may hold the old name's files from another job, and the lost one may still write to its own.
  const worktree = `${job.input.site.worktree}-${uuid4().slice(0, 8)}`;
  job.progress = lastCheckpoint(job.progress);
  settleOn(job, { host, provider, worktree });
  const from = job.progress.change ? 'its last checkpoint' : 'the start';
  job.emit({
    type: 'note',
    job: job.site.job.id,
    tag: 'recovery',
    text: `${host} takes it over, from ${from}.`,
  });
  throw new JobMoved();
}

/** Does a step on the job's worker. If it has none, or that one stays silent, the pool is asked for one. */
export async function onWorker<Result>(job: PooledJob, work: () => Promise<Result>): Promise<Result> {
  const { placement } = job.progress;
  if (placement?.provider === providerOf(job.site)) settleOn(job, placement);
  else await findWorker(job);
  for (;;) {
    try {
      return await work();
    } catch (error) {
      const isSilent = error instanceof ActivityFailure && error.cause instanceof TimeoutFailure;
      if (!isSilent || CancellationScope.current().consideredCancelled) throw error;
      const text = `The worker ${job.progress.placement?.host} does not answer.`;
      job.emit({ type: 'note', job: job.site.job.id, tag: 'recovery', text });
      await findWorker(job);
    }
  }
}
