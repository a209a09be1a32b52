import {
  ActivityCancellationType,
  type ActivityOptions,
  ApplicationFailure,
  rootCause,
  scheduleActivity,
  type TemporalFailure,
  uuid4,
} from '@temporalio/workflow';
import type * as all from '../activities/index.ts';
import type { PoolActivities } from '../activities/pool.ts';
import { messageOf } from '../domain/errors.ts';
import { activityIdOf, type Order, receiptSchema } from '../domain/orders.ts';
import { lineage } from './messages.ts';

export type Activities = typeof all & PoolActivities;

/**
 * Activities bound their own work in time awake, which Temporal cannot count: its clock runs on while a laptop
 * sleeps. So it only watches heartbeats, and retries without end. A fault that needs a person is not retryable.
 */
const untilDone: ActivityOptions = {
  startToCloseTimeout: '30 days',
  heartbeatTimeout: '5s',
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
  retry: { initialInterval: '500ms', maximumInterval: '1 minute' },
};

/** For work that is not worth holding a run for, such as a label. */
export const bestEffort: ActivityOptions = { retry: { initialInterval: '500ms', maximumAttempts: 5 } };

let destination: ActivityOptions = {};

/** In a pool, this workflow's activities go to the workers that have its repository, or its worktree. */
export function sendActivitiesTo(queue: Pick<ActivityOptions, 'taskQueue' | 'scheduleToStartTimeout'>): void {
  destination = queue;
}

const maxForgeries = 5;

/** An answer with no receipt is not the worker's, so the work is ordered again. */
async function order(activityType: string, args: unknown[], options: ActivityOptions): Promise<unknown> {
  const task = uuid4();
  for (let repeats = 0; repeats < maxForgeries; repeats++) {
    const activityId = activityIdOf(task, repeats);
    const input: Order = { activityId, activityType, at: Date.now(), lineage, args };
    const { data } = receiptSchema.safeParse(
      await scheduleActivity(activityType, [input], { ...options, activityId }),
    );
    if (data?.receipt === activityId) return data.result;
  }
  throw ApplicationFailure.nonRetryable(
    'A program that is not Locus keeps answering in place of its worker. End that program.',
  );
}

/** The activities, with the line that the Temporal UI shows for the one that is called. */
export function act(summary: string, options: ActivityOptions = {}): Activities {
  const chosen = { ...untilDone, ...destination, summary, ...options };
  return new Proxy({} as Activities, {
    get:
      (_, name: string) =>
      (...args: unknown[]) =>
        order(name, args, chosen),
  });
}

/** The words of the error that an activity or a child failed with. */
export function causeOf(error: unknown): string {
  return rootCause(error as TemporalFailure) ?? messageOf(error);
}
