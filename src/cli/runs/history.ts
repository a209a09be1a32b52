import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, isGrpcServiceError } from '@temporalio/client';
import * as z from 'zod';
import type { Execution } from '../../activities/run-list.ts';
import { type RunEvent, runEventSchema } from '../../domain/events.ts';
import { inert, oneLine } from '../../domain/text.ts';
import { isPool } from '../../worker/client.ts';
import { assertEngineRuns } from '../../worker/engine.ts';
import { decode } from '../../activities/payload.ts';

type Page = Awaited<ReturnType<Client['workflowService']['getWorkflowExecutionHistory']>>;
type HistoryEvent = NonNullable<NonNullable<Page['history']>['events']>[number];

export interface Listener {
  /** `position` is the id of the last event read from the run's own history. */
  onEvents: (events: RunEvent[], position: number) => void;
  /** Waits for events to come, until the run ends or this is aborted. Without it, only the past is read. */
  follow?: AbortSignal;
  /** Filled with the run and those of its jobs that are open. */
  open?: Map<string, Execution>;
}

/** A job's steps come in bursts. Reading each by itself would take the processor from the next. */
const gatherMs = 200;

/** A memo that Locus did not write holds no events. */
const eventsSchema = z.array(runEventSchema).catch([]);

/** Cancelled, past its deadline, internal, unavailable: the server is restarting, or the laptop has slept. */
const lostConnection = new Set<number>([1, 4, 13, 14]);

/** For a workflow that `clean` or a pool's retention has deleted. With archival on, Temporal calls that a bad argument. */
export function ignoreGone(error: unknown): undefined {
  if (isGrpcServiceError(error) && (error.code === 5 || error.details.includes('may have passed retention')))
    return undefined;
  throw error;
}

async function* pages(
  client: Client,
  execution: Execution,
  follow?: AbortSignal,
): AsyncGenerator<HistoryEvent[], undefined> {
  const { namespace } = client.options;
  const assertEngine = isPool(client) ? async (): Promise<void> => {} : assertEngineRuns;
  let nextPageToken: Uint8Array | undefined;
  while (!follow?.aborted) {
    const request = {
      namespace,
      execution,
      nextPageToken,
      maximumPageSize: 1000,
      waitNewEvent: follow !== undefined,
    };
    const read = (): Promise<Page> => client.workflowService.getWorkflowExecutionHistory(request);
    try {
      const page = await (follow ? client.withAbortSignal(follow, read) : read());
      yield page.history?.events ?? [];
      if (page.nextPageToken.length === 0) return;
      ({ nextPageToken } = page);
      // The server can outlive its supervisor, and then nothing restarts a worker that dies.
      if (follow && !page.history?.events?.length) await assertEngine();
    } catch (error) {
      if (follow?.aborted) return;
      if (!follow || !isGrpcServiceError(error) || !lostConnection.has(error.code)) throw error;
      await assertEngine();
      await sleep(200);
    }
  }
}

/** What Temporal itself did to a run, in the run's own terms. */
function fromTemporal(event: HistoryEvent): RunEvent[] {
  const at = Number(event.eventTime?.seconds) * 1000 + 999;
  const terminated = event.workflowExecutionTerminatedEventAttributes;
  if (terminated ?? event.workflowExecutionFailedEventAttributes) {
    // The server gives one when a history or a message is too large, but anyone may have written it.
    const reason = oneLine(inert(terminated?.reason ?? ''));
    const how = reason ? `terminated in Temporal: "${reason}"` : 'ended from outside Locus';
    return [
      { type: 'run-ended', at, status: 'stopped', answer: `The run was ${how}. Its worktrees are kept.` },
    ];
  }
  if (!event.workflowTaskFailedEventAttributes?.failure?.applicationFailureInfo) return [];
  const text =
    'The worker could not advance this run, and keeps trying. `locus server status` names its log.';
  return [{ type: 'note', at, tag: 'warning', text }];
}

async function readHistory(
  client: Client,
  execution: Execution,
  listener: Listener,
  /** For a job: aborted when its run has heard of its end. */
  ended?: AbortSignal,
): Promise<void> {
  const isJob = ended !== undefined;
  const children = new Map<string, { reading: Promise<void>; end: AbortController }>();
  listener.open?.set(execution.runId, execution);
  for await (const page of pages(client, execution, listener.follow)) {
    let events: RunEvent[] = [];
    for (const event of page) {
      const payload = event.workflowPropertiesModifiedEventAttributes?.upsertedMemo?.fields?.events;
      if (payload) events.push(...eventsSchema.parse(await decode(client, payload, execution.workflowId)));
      events.push(...fromTemporal(event).filter(({ type }) => !isJob || type === 'note'));

      const started = event.childWorkflowExecutionStartedEventAttributes;
      const closed = event.childWorkflowExecutionCompletedEventAttributes?.workflowExecution?.runId;
      if (!closed && started?.workflowType?.name !== 'runJob') continue;
      // A job's events belong after the run's word that it started, and before its word that it ended.
      // The past is sorted afterwards, so there all jobs are read at once.
      listener.onEvents(events, 0);
      events = [];
      const closing = children.get(closed ?? '');
      closing?.end.abort();
      if (listener.follow) await closing?.reading;
      const child = started?.workflowExecution as Execution | undefined;
      if (!child) continue;
      const end = new AbortController();
      const reading = readHistory(client, child, listener, end.signal).catch((error: unknown) => {
        listener.open?.delete(child.runId);
        ignoreGone(error);
      });
      reading.catch(() => {}); // It is awaited below.
      children.set(child.runId, { reading, end });
    }
    listener.onEvents(events, isJob ? 0 : Number(page.at(-1)?.eventId ?? 0));
    if (ended && listener.follow)
      await sleep(gatherMs, undefined, { signal: AbortSignal.any([ended, listener.follow]) }).catch(() => {});
  }
  listener.open?.delete(execution.runId);
  await Promise.all([...children.values()].map(({ reading }) => reading));
}

/** Reads a run's events, and its jobs', from Temporal's history. It needs no worker. */
export function streamRun(client: Client, execution: Execution, listener: Listener): Promise<void> {
  return readHistory(client, execution, listener);
}

/** All of a run's events so far, in order of time. */
export async function readRun(client: Client, execution: Execution): Promise<RunEvent[]> {
  const all: RunEvent[] = [];
  await streamRun(client, execution, { onEvents: (events) => all.push(...events) });
  return all.toSorted((a, b) => a.at - b.at);
}
