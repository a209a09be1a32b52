import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import type { Execution } from '../../activities/run-list.ts';
import type { RunEvent } from '../../domain/events.ts';
import { emptyView, foldEvents, reduce, type RunView } from '../../domain/run-view.ts';
import { readRun, streamRun } from './history.ts';
import { type Live, readLive } from './live.ts';

/** Shows a run as it goes. */
export interface Display {
  event: (event: RunEvent, view: RunView) => void;
  live?: (live: Live[]) => void;
}

const liveEveryMs = 500;

async function pollLive(
  client: Client,
  open: Map<string, Execution>,
  display: Display,
  signal: AbortSignal,
): Promise<void> {
  for (;;) {
    await sleep(liveEveryMs, undefined, { signal });
    // While the server restarts there is no detail to show, and the history's reader reports a lasting fault.
    const read = await Promise.allSettled(
      [...open.values()].map((execution) =>
        client.withAbortSignal(signal, () => readLive(client, execution)),
      ),
    );
    if (!signal.aborted)
      display.live?.(read.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])));
  }
}

/** Follows a run until it ends or waits for a person, and returns it as it then stands. */
export async function followRun(client: Client, execution: Execution, display: Display): Promise<RunView> {
  const { historyLength } = await client.workflow.getHandle(execution.workflowId, execution.runId).describe();
  const done = new AbortController();
  setMaxListeners(0, done.signal);
  const open = new Map<string, Execution>();
  let view = emptyView;
  const onEvents = (events: RunEvent[], position: number): void => {
    for (const event of events) {
      view = reduce(view, event);
      display.event(event, view);
    }
    // A pause that is already over does not count, so the past must have been read first.
    if (position >= historyLength && view.status !== 'running') done.abort();
  };
  pollLive(client, open, display, done.signal).catch(() => {});
  try {
    await streamRun(client, execution, { onEvents, open, follow: done.signal });
  } finally {
    done.abort();
  }
  // The readers of jobs that are still open may have been behind.
  return view.jobs.some(({ status }) => status === 'running')
    ? foldEvents(await readRun(client, execution))
    : view;
}
