import { CancellationScope, ParentClosePolicy, startChild, workflowInfo } from '@temporalio/workflow';
import { budgetReached, budgetUse } from '../domain/budget.ts';
import { captureBudget, captureSchema, captureWorkflowId, excerpt } from '../domain/memory/capture.ts';
import type { Entry } from '../domain/memory/entry.ts';
import { act, bestEffort } from './activities.ts';
import { acceptInput, handDown } from './messages.ts';
import { isStopped, jobsOf, laneOf, type Run, totalSpend } from './run/state.ts';

/** Draws lessons from a finished run or conversation into the project's memory. Nobody waits for it. */
export async function capture(rawInput: unknown): Promise<Entry[]> {
  const input = acceptInput(
    captureSchema,
    rawInput,
    ({ workflowId }) => workflowId === workflowInfo().workflowId,
  );
  try {
    return await act('Draw lessons', bestEffort).drawLessons(input);
  } finally {
    await CancellationScope.nonCancellable(() =>
      act('Tidy up', bestEffort).closeRun(input.context, [], false),
    );
  }
}

/** Starts the capture of a run that is ending, and says whether it did. It never throws. */
export async function startCapture(run: Run): Promise<boolean> {
  const { context } = run.start;
  // A stranger's text must not write what every later prompt reads.
  const jobs = jobsOf(run).filter(
    (job) => job.spec.access === 'write' && job.spend.calls > 0 && laneOf(run, job).spec.origin === 'user',
  );
  const spent = budgetReached(context.settings.budget, budgetUse(totalSpend(run)));
  if (!context.settings.memory.capture || jobs.length === 0 || spent || isStopped(run)) return false;

  const share = Math.ceil(captureBudget / jobs.length);
  const episodes = jobs.map(({ spec }) => ({ job: spec.id, text: excerpt(spec.task, share) }));
  const workflowId = captureWorkflowId(context);
  return startChild(capture, {
    workflowId,
    args: [handDown({ workflowId, context, episodes })],
    parentClosePolicy: ParentClosePolicy.ABANDON,
  }).then(
    () => true,
    () => false,
  );
}
