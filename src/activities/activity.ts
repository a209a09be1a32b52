import { setTimeout as sleep } from 'node:timers/promises';
import { Context } from '@temporalio/activity';
import { ApplicationFailure, CancelledFailure } from '@temporalio/common';
import type { Effort } from '../adapters/job/workplace.ts';
import { diskFull, isDiskFull, messageOf, TransientError } from '../domain/errors.ts';
import type { LiveDetail } from '../domain/events.ts';
import { parseActivityId } from '../domain/orders.ts';
import { lookUp } from './look-up.ts';

interface Flight {
  controller: AbortController;
  result: Promise<unknown>;
  live: { detail?: LiveDetail };
  /** How many attempts wait for it. */
  attendants: number;
  settled: boolean;
}

/**
 * Work under way, by activity. After a laptop's sleep or a server's restart, Temporal takes an activity for dead
 * and sends it again while it still runs. The new attempt then waits for the same work, so nothing runs twice.
 */
const flights = new Map<string, Flight>();
const heartbeatMs = 250;
const askAgainMs = 1000;
const keepResultMs = 10 * 60_000;

function toFailure(error: unknown, signal: AbortSignal): Error {
  if (signal.aborted) return new CancelledFailure('It was stopped.');
  if (error instanceof TransientError) {
    return ApplicationFailure.create({ message: error.message, nextRetryDelay: error.retryAfterMs });
  }
  return ApplicationFailure.nonRetryable(isDiskFull(error) ? diskFull() : messageOf(error));
}

function launch(work: (effort: Effort) => Promise<unknown>, retried: boolean): Flight {
  const controller = new AbortController();
  const { signal } = controller;
  const live: Flight['live'] = {};
  const result = Promise.resolve()
    .then(() => work({ signal, retried, report: (detail) => void (live.detail = detail) }))
    .catch((error: unknown) => Promise.reject(toFailure(error, signal)));
  const flight = { controller, result, live, attendants: 0, settled: false };
  const settle = (): void => void (flight.settled = true);
  result.then(settle, settle);
  return flight;
}

async function hasClosed({ client, info: { workflowExecution: own } }: Context): Promise<boolean> {
  return own !== undefined && !(await lookUp(client, own.workflowId, own.runId)).open;
}

/** To an attempt, a termination looks like an outage. With no attempt there is no heartbeat either, so this asks. */
async function stopOnceClosed(flight: Flight, context: Context): Promise<void> {
  while (flight.attendants === 0 && !flight.settled) {
    if (await hasClosed(context).catch(() => false)) return flight.controller.abort();
    await sleep(askAgainMs, undefined, { ref: false });
  }
}

async function attend(key: string, flight: Flight, context: Context): Promise<unknown> {
  flight.attendants++;
  const beat = setInterval(() => context.heartbeat(flight.live.detail), heartbeatMs);
  // Of the causes of a cancellation, only the workflow's own request means "stop the work".
  const cancelled = context.cancelled.catch((error: unknown) => {
    if (!context.cancellationDetails?.cancelRequested) throw error;
    flight.controller.abort();
    return flight.result;
  });
  try {
    return await Promise.race([flight.result, cancelled]);
  } finally {
    clearInterval(beat);
    flight.attendants--;
    void stopOnceClosed(flight, context);
    const forget = (): void => void flights.delete(key);
    const isAbandoned = context.cancellationSignal.aborted && !flight.controller.signal.aborted;
    flight.result.then(() => (isAbandoned ? setTimeout(forget, keepResultMs).unref() : forget()), forget);
  }
}

type Work = (effort: Effort, ...args: unknown[]) => Promise<unknown>;

/** The function that an activity was made of, for another activity to wrap. */
export function workOf(made: (...args: never[]) => Promise<unknown>): Work {
  return Reflect.get(made, 'work') as Work;
}

/** Makes an activity of a function. It heartbeats by itself, and only a `TransientError` is retried. */
export function activity<Args extends unknown[], Result>(
  work: (effort: Effort, ...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  const made = (...args: Args): Promise<Result> => {
    const context = Context.current();
    const { task, repeats } = parseActivityId(context.info.activityId);
    const retried = context.info.attempt > 1 || repeats > 0;
    const flight = flights.get(task) ?? launch((effort) => work(effort, ...args), retried);
    flights.set(task, flight);
    return attend(task, flight, context) as Promise<Result>;
  };
  return Object.assign(made, { work });
}
