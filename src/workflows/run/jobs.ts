import { startChild, workflowInfo } from '@temporalio/workflow';
import { budgetReached, noSpend, sumSpend } from '../../domain/budget.ts';
import { withDependents } from '../../domain/graph.ts';
import { type JobInput, type JobOutcome, jobOutcomeSchema } from '../../domain/job.ts';
import { historyIsFull, historyFull, taskTimeoutMs } from '../../domain/history-room.ts';
import { jobName, jobWorkflowId } from '../../domain/run-plan.ts';
import { jobsToStart } from '../../domain/scheduler.ts';
import { keepStart, paragraphs, plainSummary } from '../../domain/text.ts';
import { causeOf } from '../activities.ts';
import { handDown } from '../messages.ts';
import { confirmLanding, moveQueue } from './queue.ts';
import { permit, send } from './requests.ts';
import {
  type Attempt,
  attemptsOf,
  contextForJob,
  isStopped,
  type JobRecord,
  jobsOf,
  laneOf,
  pause,
  type Run,
} from './state.ts';

const reportLimit = 20_000;
/** A job whose worktree is ready this soon is spared a round trip. After a longer setup it asks anew. */
const permitMs = 1000;

/** Starts every job that is ready, as far as there are slots. */
export function startJobs(run: Run): void {
  const { agent, sprint, budget } = run.start.context.settings;
  const jobs = jobsOf(run);
  const halted = sprint.stopOnFailure && jobs.some((job) => job.standing === 'stuck');
  if (run.pause || halted || isStopped(run)) return;

  const slots = agent.maxParallel - attemptsOf(run).filter((attempt) => !attempt.early).length;
  const specs = jobs.map((job) => job.spec);
  for (const { id } of jobsToStart(specs, (other) => run.jobs.get(other)?.standing ?? 'finished', slots)) {
    const job = run.jobs.get(id);
    if (!job) continue;
    if (historyIsFull(workflowInfo()))
      return attemptsOf(run).every(({ early }) => early) ? pause(run, historyFull) : undefined;
    const started = jobs.filter((other) => other !== job && other.attempts > 0).length;
    const reached = job.attempts === 0 && budgetReached(budget, { jobs: started });
    if (reached) return pause(run, reached);
    void attemptJob(run, job);
  }
}

function evidenceFor(run: Run, { spec }: JobRecord): string {
  const reports = spec.dependsOn.map((id) => {
    const other = run.jobs.get(id);
    const summary = other?.outcome?.progress.summary;
    return summary && `## ${jobName(id)}: ${other.spec.title}\n\n${keepStart(summary, reportLimit)}`;
  });
  return paragraphs(...reports);
}

/** In an ordered lane, a job sees the work that it depends on and none that just happened to land first. */
function startOf(run: Run, job: JobRecord): string {
  const { spec, queue, landed } = laneOf(run, job);
  if (!spec.ordered || job.attempts > 1) return queue.head;
  const specs = jobsOf(run).map((other) => other.spec);
  return landed.findLast((other) => withDependents(specs, [other.job]).has(job.spec.id))?.commit ?? spec.head;
}

function inputFor(run: Run, job: JobRecord, slot: number, permitted: boolean): JobInput {
  const context = contextForJob(run);
  const lane = laneOf(run, job);
  const { base, origin, ordered, delivery } = lane.spec;
  job.worktree ??= run.worktrees.free.pop() ?? `${context.id}-${++run.worktrees.made}`;
  return {
    site: {
      run: context,
      job: job.spec,
      lane: { base, origin, ordered, branch: delivery?.branch },
      worktree: job.worktree,
      slot,
    },
    runWorkflowId: workflowInfo().workflowId,
    attempt: job.attempts,
    head: startOf(run, job),
    evidence: evidenceFor(run, job),
    guidance: job.guidance,
    kept: job.outcome?.progress,
    permittedUntil: permitted ? Date.now() + permitMs : 0,
  };
}

function freeSlot(run: Run): number {
  const taken = new Set(attemptsOf(run).map(({ slot }) => slot));
  let slot = 0;
  while (taken.has(slot)) slot++;
  return slot;
}

async function attemptJob(run: Run, job: JobRecord): Promise<void> {
  const { spec } = job;
  job.standing = 'running';
  job.attempts++;
  const account = { spend: noSpend };
  const input = inputFor(run, job, freeSlot(run), permit(run, job, account));
  job.guidance = '';
  const child = startChild('runJob', {
    workflowId: jobWorkflowId(run.start.context, spec),
    args: [handDown(input)],
    memo: { job: spec.id },
    staticSummary: plainSummary(`${jobName(spec.id)} ${spec.title}`),
    workflowTaskTimeout: taskTimeoutMs(0),
  });
  const flags = { parked: false, early: false, outdated: false, stopping: false };
  const attempt: Attempt = { child, slot: input.site.slot, ...account, heard: 0, sent: 0, ...flags };
  job.attempt = attempt;
  run.emit({ type: 'job-started', job: spec.id, attempt: job.attempts });
  run.label();

  try {
    const outcome = jobOutcomeSchema.parse(await (await child).result());
    endJob(run, job, confirmLanding(run, job, outcome));
  } catch (error) {
    const taken = error instanceof Error && error.name === 'WorkflowExecutionAlreadyStartedError';
    const reason = taken ? 'Another run is working on it.' : causeOf(error);
    const progress = input.kept ?? { base: input.head, summary: '', finished: false };
    job.guidance = paragraphs(input.guidance, job.guidance);
    endJob(run, job, { status: 'failed', reason, progress, spend: attempt.spend });
  }
}

function endJob(run: Run, job: JobRecord, outcome: JobOutcome): void {
  const { status, progress } = outcome;
  const unfinished = 'reason' in outcome ? outcome : undefined;
  const tolerated = job.spec.tolerates?.some((allowed) => allowed === status);
  moveQueue(run, job, { type: 'leave', job: job.spec.id });
  job.attempt = undefined;
  job.outcome = outcome;
  job.spend = sumSpend([job.spend, outcome.spend]);
  job.standing = !unfinished || tolerated ? 'finished' : 'stuck';
  // A provider finds a session by its folder, so a reader keeps its worktree until its answer is accepted.
  if (job.standing === 'finished' && status !== 'failed' && !job.spec.schema) freeWorktree(run, job);
  const { reason, path } = unfinished ?? {};
  run.emit({ type: 'job-ended', job: job.spec.id, status, summary: progress.summary, reason, path });

  const { next } = job;
  job.next = undefined;
  next?.();
  laneOf(run, job).deliver();
  run.label();
  run.advance();
}

export function freeWorktree(run: Run, job: JobRecord): void {
  // A job that has moved may have left its agent at work in this one.
  const used = job.outcome?.progress.placement?.worktree ?? job.worktree;
  if (job.worktree && used === job.worktree) run.worktrees.free.push(job.worktree);
  job.worktree = undefined;
}

/** Stops the job if it runs. `next` is called once it does not. */
export function stopJob(job: JobRecord, next?: () => void): void {
  if (!job.attempt) return next?.();
  job.next = next;
  job.attempt.stopping = true;
  void send(job.attempt);
}

/** Lets a job that has ended start again. Unfinished work goes on in its worktree; finished work is done anew. */
export function resetJob(run: Run, job: JobRecord, why: 'resume' | 'retry' | 'reassign' | 'repair'): void {
  if (job.standing === 'waiting') return;
  if (job.outcome?.status === 'landed') job.spec = { ...job.spec, tolerates: ['no-changes'] };
  if (!job.worktree) job.outcome = undefined;
  job.standing = 'waiting';
  run.emit({ type: 'job-reset', job: job.spec.id, why });
}
