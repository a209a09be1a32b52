import {
  ActivityCancellationType,
  type ActivityOptions,
  proxyActivities,
  rootCause,
  type TemporalFailure,
} from '@temporalio/workflow';
import type * as all from '../activities/index.ts';
import { messageOf } from '../domain/errors.ts';

export type Activities = typeof all;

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

/** The activities, with the line that the Temporal UI shows for the one that is called. */
export function act(summary: string, options: ActivityOptions = {}): Activities {
  return proxyActivities<Activities>({ ...untilDone, summary, ...options });
}

/** The words of the error that an activity or a child failed with. */
export function causeOf(error: unknown): string {
  return rootCause(error as TemporalFailure) ?? messageOf(error);
}
