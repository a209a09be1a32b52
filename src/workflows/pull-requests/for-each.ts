import { condition, isCancellation } from '@temporalio/workflow';
import { paragraphs } from '../../domain/text.ts';
import { causeOf } from '../activities.ts';
import { jobsOf, type Run } from '../run/state.ts';

/**
 * A run with a failed job says so once no job is at work. That is too soon while another pull request has
 * steps of its own to do, such as its replies, so the run counts as busy until each has ended or is held up.
 */
async function stayBusy(run: Run, unfinished: () => number): Promise<void> {
  const isAtWork = (): boolean => {
    const heldUp = jobsOf(run).filter(({ standing }) => standing === 'stuck' || standing === 'waiting');
    // A pull request works on one lane at a time.
    return !run.pause && unfinished() > new Set(heldUp.map(({ spec }) => spec.lane)).size;
  };
  while (unfinished() > 0) {
    run.busy++;
    try {
      await condition(() => !isAtWork());
    } finally {
      run.busy--;
      run.advance();
    }
    await condition(() => isAtWork() || unfinished() === 0);
  }
}

/** Works on pull requests side by side, and joins their reports. One that fails does so after the others have ended. */
export async function forEach(
  run: Run,
  numbers: number[],
  work: (number: number) => Promise<string>,
): Promise<string> {
  let unfinished = numbers.length;
  // Only a stop rejects it, and the work hears of that by itself.
  stayBusy(run, () => unfinished).catch(() => {});
  const results = await Promise.allSettled(numbers.map((number) => work(number).finally(() => unfinished--)));
  const errors = results.flatMap((result): unknown => (result.status === 'rejected' ? result.reason : []));
  const report = paragraphs(
    ...results.map((result) => (result.status === 'fulfilled' ? result.value : causeOf(result.reason))),
  );
  if (errors.length > 0) throw errors.find(isCancellation) ?? new Error(report);
  return report;
}
