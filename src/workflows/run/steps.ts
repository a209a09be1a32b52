import { condition, isCancellation } from '@temporalio/workflow';
import { budgetReached, type BudgetUse } from '../../domain/budget.ts';
import { causeOf } from '../activities.ts';
import { attemptsOf, jobsOf, pause, type Run } from './state.ts';

async function waitForPerson(run: Run, reason: string): Promise<void> {
  const { resumes } = run;
  run.blocked++;
  try {
    pause(run, reason);
    await condition(() => run.resumes > resumes);
  } finally {
    run.blocked--;
  }
}

/** Does a step of the run itself. A fault pauses the run, and a resume does the step again. */
export async function step<Result>(run: Run, work: () => Promise<Result>): Promise<Result> {
  for (;;) {
    const { resumes } = run;
    try {
      return await work();
    } catch (error) {
      if (isCancellation(error)) throw error;
      if (run.resumes === resumes) await waitForPerson(run, causeOf(error));
    }
  }
}

/** For a story that has steps of its own: they must not go on while the run says that it is paused. */
export async function unlessPaused(run: Run): Promise<void> {
  await condition(() => !run.pause);
}

/** Pauses the run until its budget leaves room beyond what has been used. */
export async function withinBudget(run: Run, used: BudgetUse): Promise<void> {
  for (;;) {
    const reached = budgetReached(run.start.context.settings.budget, used);
    if (!reached) return;
    await waitForPerson(run, reached);
  }
}

/** Jobs end and begin in bursts. Background work waits one out, so it takes no processor from them and needs fewer requests. */
const lullMs = 1000;

function isQuiet(run: Run): boolean {
  const attempts = attemptsOf(run);
  if (run.pause || attempts.every(({ stopping }) => stopping)) return true;
  // A job that has landed only has to report, but the next may start on that.
  return (
    attempts.every(({ verdict }) => verdict === 'landed') &&
    !jobsOf(run).some(({ standing }) => standing === 'waiting')
  );
}

/** Returns a trigger for work off the critical path. Triggers that come while it runs cause one more run. */
export function inBackground(run: Run, work: () => Promise<void>): () => void {
  let wanted = false;
  let running = false;
  const isIdle = (): boolean => isQuiet(run);
  const drain = async (): Promise<void> => {
    try {
      while (wanted) {
        if (!isIdle()) await condition(isIdle, lullMs, { summary: 'Let the jobs go first' });
        wanted = false;
        await work();
      }
    } catch (error) {
      if (!isCancellation(error)) throw error;
    } finally {
      running = false;
      run.busy--;
      run.advance();
    }
  };
  return () => {
    wanted = true;
    if (running) return;
    running = true;
    run.busy++;
    // Waiting one tick lets the changes of one moment share a request.
    void Promise.resolve().then(drain);
  };
}
