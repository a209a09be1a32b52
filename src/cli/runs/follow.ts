import { setMaxListeners } from 'node:events';
import type { Client } from '@temporalio/client';
import type { Execution } from '../../activities/run-list.ts';
import { jobLog } from '../../adapters/project/logs.ts';
import type { RunEvent } from '../../domain/events.ts';
import { runRowSchema } from '../../domain/run-row.ts';
import { emptyView, foldEvents, reduce, type RunView } from '../../domain/run-view.ts';
import { readRun, streamRun } from './history.ts';
import { type Live, watchLive } from './live.ts';

/** Shows a run as it goes. */
export interface Display {
  event: (event: RunEvent, view: RunView) => void;
  live?: { everyMs: number; onLive: (live: Live[]) => void };
  /** Whether to go on following a run that waits for a person. */
  stays?: () => boolean;
  /** Aborted when the person has looked enough. */
  left?: AbortSignal;
  close?: () => void;
}

interface Reachable {
  client: Client;
  run: { execution: Execution };
}

/** A run as it stands now. */
export async function readView({ client, run }: Reachable): Promise<RunView> {
  return foldEvents(await readRun(client, run.execution));
}

/** A run as it stands once it has ended or waits for a person. */
export function viewAtRest({ client, run }: Reachable): Promise<RunView> {
  return followRun(client, run.execution, { event() {} });
}

/** Follows a run until it ends or waits for a person, and returns it as it then stands. */
export async function followRun(client: Client, execution: Execution, display: Display): Promise<RunView> {
  const handle = client.workflow.getHandle(execution.workflowId, execution.runId);
  const { historyLength, memo } = await handle.describe();
  const { id, root } = runRowSchema.parse(memo?.row);
  const done = new AbortController();
  const { signal } = done;
  setMaxListeners(0, signal);
  display.left?.addEventListener('abort', () => done.abort());
  const open = new Map<string, Execution>();
  let view = emptyView;
  const onEvents = (events: RunEvent[], position: number): void => {
    for (const event of events) {
      view = reduce(view, event);
      display.event(event, view);
    }
    const goesOn = view.status === 'running' || (view.endedAt === undefined && display.stays?.());
    // A pause that is already over does not count, so the past must have been read first.
    if (position >= historyLength && !goesOn) done.abort();
  };
  if (display.live)
    void watchLive(client, { ...display.live, open, signal, logOf: (job) => jobLog(root, id, job) });
  try {
    await streamRun(client, execution, { onEvents, open, follow: signal });
  } finally {
    done.abort();
  }
  // The readers of jobs that are still open may have been behind.
  return view.jobs.some(({ status }) => status === 'running')
    ? readView({ client, run: { execution } })
    : view;
}
