import { CancellationScope, condition, isCancellation, setHandler, workflowInfo } from '@temporalio/workflow';
import type * as z from 'zod';
import type { RunStatus } from '../../domain/events.ts';
import { type Notice, noticeOf } from '../../domain/notice.ts';
import { queues } from '../../domain/pool.ts';
import type { RunStart } from '../../domain/run-plan.ts';
import { summarizeRun } from '../../domain/run-summary.ts';
import type { RunView } from '../../domain/run-view.ts';
import { act, bestEffort, causeOf, sendActivitiesTo } from '../activities.ts';
import { startCapture } from '../capture.ts';
import { acceptInput, jobToRun, steer } from '../messages.ts';
import { freeWorktree, startJobs } from './jobs.ts';
import { labeller } from './labels.ts';
import { hearJob } from './requests.ts';
import { attemptsOf, createRun, isStopped, jobsOf, type Run } from './state.ts';
import { updateStatus } from './status.ts';
import { steering, stopRun } from './steering.ts';

interface Ending {
  status: RunStatus;
  answer: string;
}

/** What a kind of run does. It may return the run's written answer; what it throws ends the run as failed. */
type Story<Input> = (run: Run, input: Input) => Promise<string | void>;

/** The frame of every run: it schedules the jobs that the story adds, takes commands, and tidies up. */
export async function conduct<Input extends RunStart>(
  schema: z.ZodType<Input>,
  rawInput: unknown,
  story: Story<Input>,
): Promise<RunView> {
  const input = acceptInput(schema, rawInput, ({ workflowId }) => workflowId === workflowInfo().workflowId);
  const cancelled = CancellationScope.current().cancelRequested;
  // Jobs are stopped by message, so that they can keep their work; a cancel from Temporal's UI does the same.
  return CancellationScope.nonCancellable(async () => {
    const run = openRun(input);
    cancelled.catch(() => stopRun(run));
    const ending = await tell(run, () => story(run, input));
    await closeRun(run, ending);
    return { ...run.view, jobs: [] };
  });
}

function openRun(start: RunStart): Run {
  const run = createRun(start);
  if (start.context.pool)
    sendActivitiesTo({ taskQueue: queues.project(workflowInfo().taskQueue, start.context.project) });
  // Handlers and background work outlive the scope that a stop cancels.
  const outside = CancellationScope.current();
  const label = labeller(run);
  run.label = () => void outside.run(async () => label());
  run.advance = () =>
    void outside.run(async () => {
      startJobs(run);
      updateStatus(run);
    });
  const { handle, validator } = steering(run);
  setHandler(steer, (input) => outside.run(async () => handle(input)), { validator });
  setHandler(jobToRun, (message) => void outside.run(() => hearJob(run, message)));

  const { context, kind, title, request } = start;
  run.emit({ type: 'run-started', id: context.id, kind, title, request, budget: context.settings.budget });
  return run;
}

async function tell(run: Run, story: () => Promise<string | void>): Promise<Ending> {
  try {
    const answer = await run.scope.run(story);
    return { status: 'done', answer: answer ?? '' };
  } catch (error) {
    const stopped = isStopped(run) && isCancellation(error);
    stopRun(run);
    return stopped ? { status: 'stopped', answer: '' } : { status: 'failed', answer: causeOf(error) };
  }
}

async function tidy(run: Run, notice?: Notice): Promise<void> {
  const undelivered = run.view.lanes.some(({ branch, head, pushed }) => branch && head !== pushed);
  for (const job of jobsOf(run))
    if (job.spec.access === 'read' || job.outcome?.status === 'landed') freeWorktree(run, job);
  const capturing = await startCapture(run);
  await act('Tidy up', bestEffort).closeRun(
    run.start.context,
    undelivered ? [] : run.worktrees.free,
    capturing,
    notice,
  );
}

/** Each worker removes its own worktrees, once it sees that the run has ended. */
function tidyPool({ start, view }: Run): Promise<void> {
  const results = view.lanes.flatMap(({ branch, head }) => (branch ? [] : (head ?? [])));
  return act('Tidy up').closePooledRun(start.context, results);
}

async function closeRun(run: Run, { status, answer }: Ending): Promise<void> {
  await condition(() => attemptsOf(run).length === 0 && run.busy === 0);
  const words = answer || summarizeRun({ ...run.view, status });
  const notice = noticeOf('end', status, run.view.title, words);
  await (run.start.context.pool ? tidyPool(run) : tidy(run, notice)).catch((error: unknown) =>
    run.emit({ type: 'note', tag: 'warning', text: causeOf(error) }),
  );
  run.emit({ type: 'run-ended', status, answer: words });
}

/** Waits until every job has finished and is delivered. While one needs a person, the run stays open here. */
export async function settle(run: Run): Promise<void> {
  await condition(() => run.busy === 0 && jobsOf(run).every(({ standing }) => standing === 'finished'));
}
