import { upsertMemo } from '@temporalio/workflow';
import type { EventBody, RunEvent } from '../domain/events.ts';

export type Write = (event: EventBody) => RunEvent;

/**
 * Writes events into the workflow's history, as memo updates that a client can read with no worker.
 * Events of one moment share an update, with whatever `extra` adds.
 */
export function openJournal(extra: () => Record<string, unknown> = () => ({})): Write {
  const pending: RunEvent[] = [];
  const flush = (): void => upsertMemo({ events: pending.splice(0), ...extra() });
  return (body) => {
    const event = { ...body, at: Date.now() };
    if (pending.push(event) === 1) void Promise.resolve().then(flush);
    return event;
  };
}
