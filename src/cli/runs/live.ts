import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import * as z from 'zod';
import type { Execution } from '../../activities/run-list.ts';
import { fullDisk } from '../../adapters/disk-room.ts';
import { locusHome } from '../../adapters/home.ts';
import { diskFull } from '../../domain/errors.ts';
import { type LiveDetail, liveDetailSchema } from '../../domain/events.ts';
import { isPool } from '../../worker/client.ts';
import { decode } from '../../activities/payload.ts';

/** What the run or one of its jobs is doing now, from its activities' heartbeats. */
export interface Live {
  job?: string;
  detail?: LiveDetail;
  /** The fault that it is waiting out, such as GitHub being unreachable. */
  retrying?: string;
}

interface Watch {
  /** The run and those of its jobs that are open. */
  open: Map<string, Execution>;
  logOf: (job: string) => string;
  onLive: (live: Live[]) => void;
  everyMs: number;
  signal: AbortSignal;
}

interface Reading {
  live: Live;
  at: number;
}

const failureSchema = z.object({ message: z.string() });
/** How long a heartbeat may take to follow a line in the log. */
const heartbeatLagMs = 2000;

const noWorker = 'No worker has taken the next step. `locus workers` lists them.';

type Description = Awaited<ReturnType<Client['workflowService']['describeWorkflowExecution']>>;

/** With no worker, a workflow cannot say so itself. One that waits for a free slot does. */
function lacksWorker({ pendingWorkflowTask: task, pendingActivities }: Description): boolean {
  const steps = pendingActivities.filter(({ activityType }) => activityType?.name !== 'claimJob');
  const scheduled = 1;
  return [task, ...steps].some(
    (step) => step?.state === scheduled && Date.now() / 1000 - Number(step.scheduledTime?.seconds) > 6,
  );
}

async function readLive(client: Client, execution: Execution): Promise<Live> {
  const { namespace } = client.options;
  const description = await client.workflowService.describeWorkflowExecution({ namespace, execution });
  const { pendingActivities: pending, workflowExecutionInfo: info } = description;
  const heartbeat = pending.find((activity) => activity.heartbeatDetails)?.heartbeatDetails?.payloads;
  const failure = pending.find((activity) => activity.lastFailure?.applicationFailureInfo)?.lastFailure;
  const job = await decode(client, info?.memo?.fields?.job);
  return {
    job: typeof job === 'string' ? job : undefined,
    detail: heartbeat ? liveDetailSchema.safeParse(await decode(client, heartbeat[0])).data : undefined,
    retrying: failure
      ? failureSchema.safeParse(await decode(client, failure.encodedAttributes)).data?.message
      : isPool(client) && lacksWorker(description)
        ? noWorker
        : undefined,
  };
}

/** Heartbeats can only be polled. A job's log on this machine tells, far more cheaply, when that is worth it. */
function isDue({ live, at }: Reading, logOf: Watch['logOf']): boolean {
  // The run itself has no heartbeats to show, only a step that is being retried.
  if (live.job === undefined) return Date.now() - at >= 2000;
  const log = statSync(logOf(live.job), { throwIfNoEntry: false });
  if (!log) return Date.now() - at >= 400;
  return log.mtimeMs > at - heartbeatLagMs || Date.now() - at >= 5000;
}

/** Reports what the run and its jobs are doing, until the signal is aborted. */
export async function watchLive(
  client: Client,
  { open, logOf, onLive, everyMs, signal }: Watch,
): Promise<void> {
  const readings = new WeakMap<Execution, Reading>();
  const refresh = async (execution: Execution): Promise<void> => {
    const last = readings.get(execution);
    if (last && !isDue(last, logOf)) return;
    const live = await client.withAbortSignal(signal, () => readLive(client, execution));
    readings.set(execution, { live, at: Date.now() });
  };
  for (await sleep(everyMs, undefined, { ref: false }); !signal.aborted;) {
    // While the server restarts there is no detail to show, and the history's reader reports a lasting fault.
    await Promise.allSettled([...open.values()].map(refresh));
    const all = [...open.values()].flatMap((execution) => readings.get(execution)?.live ?? []);
    // Whatever fills the disk may take the engine's reserve too, and then no run can say so itself.
    const full = isPool(client) ? undefined : fullDisk([locusHome()]);
    if (!signal.aborted) onLive(full ? [...all.filter(({ job }) => job), { retrying: diskFull(full) }] : all);
    await sleep(everyMs, undefined, { ref: false });
  }
}
