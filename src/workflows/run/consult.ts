import { condition } from '@temporalio/workflow';
import { messageOf } from '../../domain/errors.ts';
import type { JobSpec } from '../../domain/run-plan.ts';
import { addGraph } from './delivery.ts';
import { freeWorktree, resetJob } from './jobs.ts';
import type { Run } from './state.ts';

export type Consultation<Answer> = { answer: Answer } | { problem: string };

/**
 * Runs one read-only job for a structured answer. `check` returns the answer or throws what is wrong with it,
 * and that goes back to the agent for a bounded repair.
 */
export async function consult<Answer>(
  run: Run,
  spec: JobSpec,
  check: (structured: unknown) => Answer,
): Promise<Consultation<Answer>> {
  addGraph(run, { jobs: [spec], lanes: [] });
  const job = run.jobs.get(spec.id);
  if (!job) throw new Error(`The job ${spec.id} was not added.`);
  try {
    for (let repairs = 0; ; repairs++) {
      await condition(() => job.standing === 'finished');
      const { outcome } = job;
      if (outcome?.status !== 'answered')
        return { problem: outcome && 'reason' in outcome ? outcome.reason : '' };
      try {
        return { answer: check(outcome.structured) };
      } catch (error) {
        const problem = messageOf(error);
        if (repairs >= run.start.context.settings.agent.maxRepairs) return { problem };
        run.emit({ type: 'note', job: spec.id, tag: 'repair', text: `The answer is not valid: ${problem}` });
        job.guidance = `Your answer is not valid:\n\n${problem}\n\nGive the whole answer again, corrected.`;
        resetJob(run, job, 'repair');
        run.advance();
      }
    }
  } finally {
    if (!job.attempt) freeWorktree(run, job);
  }
}

/** Shows a proposal, and waits until a person approves it or an edit of it. `check` throws on a bad edit. */
export async function awaitApproval<Proposal>(
  run: Run,
  proposal: Proposal,
  check: (edited: unknown) => Proposal,
): Promise<Proposal> {
  const approval = { check, approved: false };
  run.approval = approval;
  run.emit({ type: 'proposal', proposal });
  run.advance();
  await condition(() => approval.approved);
  // Every proposal was checked as it came, and a budget that was lowered since must not undo the approval.
  return run.view.proposal as Proposal;
}
