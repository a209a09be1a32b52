import { workflowInfo } from '@temporalio/workflow';
import { type Change, type Fault, jobInputSchema, type JobOutcome, type Progress } from '../../domain/job.ts';
import { isShareable } from '../../domain/pool.ts';
import { repairPrompt } from '../../domain/prompt.ts';
import { count, paragraphs } from '../../domain/text.ts';
import { act, causeOf } from '../activities.ts';
import { acceptInput } from '../messages.ts';
import { consultAgent } from './agent.ts';
import { keep, land, type Landing } from './land.ts';
import { Job, JobEnded } from './link.ts';
import { JobMoved } from './placement.ts';

/** One job of a run: worktree, agent, commit, verify and bounded repair. */
export async function runJob(input: unknown): Promise<JobOutcome> {
  const isOurs = (parsed: { runWorkflowId: string }): boolean =>
    parsed.runWorkflowId === workflowInfo().parent?.workflowId;
  const job = new Job(acceptInput(jobInputSchema, input, isOurs));
  try {
    return await work(job, job.input.kept);
  } catch (error) {
    return {
      status: error instanceof JobEnded ? error.status : 'failed',
      reason: causeOf(error),
      ...report(job),
    };
  }
}

async function work(job: Job, kept: Progress | undefined): Promise<JobOutcome> {
  try {
    job.path = await job.step('prepare', () =>
      act('Prepare the worktree').prepareWorktree(job.site, { head: job.input.head, kept }),
    );
    if (job.site.job.access === 'write') return await write(job);
    await doTask(job);
    return { status: 'answered', ...report(job) };
  } catch (error) {
    if (!(error instanceof JobMoved)) throw error;
    job.guidance = job.uncommittedGuidance;
    return work(job, job.progress);
  }
}

async function write(job: Job): Promise<JobOutcome> {
  let change = await firstChange(job);
  for (let repairs = 0; change;) {
    const landing: Landing = change.fault
      ? { change, fault: change.fault, others: '' }
      : await land(job, change);
    keep(job, landing.change);
    if (landing.landed) return { status: 'landed', check: landing.landed, ...report(job) };
    change = landing.fault ? await repair(job, landing, landing.fault, repairs++) : await implement(job);
  }
  return { status: 'no-changes', reason: 'The agent changed nothing.', ...report(job) };
}

async function firstChange(job: Job): Promise<Change | undefined> {
  const { merge } = job.site.job;
  const { change, finished } = job.progress;
  if (merge && !change)
    return { base: merge, commit: merge, tree: merge, message: '', conflicts: [], warnings: [] };
  // The user may have mended the kept worktree, so that is tried before any call is bought.
  const kept = (finished || merge) && !job.guidance ? await commit(job) : undefined;
  return kept ?? implement(job);
}

async function doTask(job: Job): Promise<void> {
  const { text, denials } = await consultAgent(job, 'task');
  const denied = denials.length > 0 && `Tools that were denied: ${denials.join('; ')}`;
  job.progress = { ...job.progress, summary: paragraphs(text, denied), finished: true };
}

async function implement(job: Job): Promise<Change | undefined> {
  await doTask(job);
  return commit(job);
}

async function repair(
  job: Job,
  { change, others }: Landing,
  fault: Fault,
  repairs: number,
): Promise<Change | undefined> {
  const giveUp = (why: string): JobEnded =>
    new JobEnded('failed', [`${fault.summary}${why}.`, fault.hint].filter(Boolean).join(' '));
  if (fault.kind === 'conflict' && job.site.lane.ordered && repairs === 0 && !job.input.kept)
    throw giveUp('');
  if (repairs >= job.site.run.settings.agent.maxRepairs) throw giveUp(` after ${count(repairs, 'repair')}`);

  job.emit({ type: 'note', job: job.id, tag: 'repair', text: `${fault.summary}. Asking for a repair.` });
  const { text } = await consultAgent(job, 'repair', repairPrompt(fault, others));
  job.progress.summary = paragraphs(job.progress.summary, `After a repair (${fault.summary}): ${text}`);
  const repaired = await commit(job);
  // A conflict or a commit message can be mended with the files as they were; a failed verify cannot.
  const useless = repaired?.tree === change.tree && (fault.kind === 'verify' || repaired.fault);
  if (useless) throw giveUp(', and the repair changed nothing');
  return repaired;
}

async function commit(job: Job): Promise<Change | undefined> {
  const change = await job.step('commit', () => act('Commit').commitWork(job.site, job.progress));
  if (change) keep(job, change);
  if (change && isShareable(change)) job.uncommittedGuidance = job.guidance;
  return change;
}

function report({
  progress,
  spend,
  path,
  structured,
}: Job): Pick<Job, 'progress' | 'spend' | 'path' | 'structured'> {
  const host = progress.placement?.host;
  return { progress, spend, path: host && path ? `${host}:${path}` : path, structured };
}
