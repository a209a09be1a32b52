import type { Client } from '@temporalio/client';
import { runWorkflowId } from '../domain/run-plan.ts';
import type { Wanted } from '../domain/run-reference.ts';
import { type RunRow, runRowSchema } from '../domain/run-row.ts';
import { decode } from './payload.ts';

export interface Execution {
  workflowId: string;
  runId: string;
}

export interface ListedRun extends RunRow {
  execution: Execution;
  open: boolean;
}

function listed(row: RunRow, execution: Execution, closedAt: number | undefined): ListedRun {
  const open = closedAt === undefined;
  // A run that was terminated could not say so in its row.
  const cut = !open && row.endedAt === undefined && { status: 'stopped' as const, endedAt: closedAt };
  return { ...row, ...cut, execution, open };
}

/** Temporal lists the latest to close first, so a run that is not read yet began before the last one read had closed. */
function hasAll(runs: ListedRun[], { count, matches }: Wanted<ListedRun>, lastClosed: number): boolean {
  return runs.filter((run) => run.startedAt > lastClosed && matches(run)).length >= count;
}

interface Listing {
  filter?: string;
  /** With this, the list may end as soon as it has these. */
  wanted?: Wanted<ListedRun>;
}

/** A project's runs, newest first. It needs no worker. A workflow that another key made is left out. */
export async function listRuns(
  client: Client,
  project: string,
  { filter, wanted }: Listing = {},
): Promise<ListedRun[]> {
  const filters = [`WorkflowId STARTS_WITH ${JSON.stringify(runWorkflowId(project))}`];
  if (filter) filters.push(filter);
  const request = { namespace: client.options.namespace, query: filters.join(' AND ') };
  const runs = new Map<string, ListedRun>();
  // The client's own list would decrypt every memo of each run, and only the row is needed.
  let nextPageToken: Uint8Array | undefined;
  do {
    const pageSize = wanted ? Math.min(1000, 50 + 3 * runs.size) : 1000;
    const page = await client.workflowService.listWorkflowExecutions({ ...request, pageSize, nextPageToken });
    let closedAt: number | undefined;
    for (const { memo, closeTime, ...info } of page.executions) {
      closedAt = closeTime
        ? Number(closeTime.seconds) * 1000 + Math.ceil((closeTime.nanos ?? 0) / 1e6)
        : undefined;
      const execution = { workflowId: info.execution?.workflowId ?? '', runId: info.execution?.runId ?? '' };
      const { data: row } = runRowSchema.safeParse(
        await decode(client, memo?.fields?.row, execution.workflowId),
      );
      // A run that closes between two pages is on both.
      if (row) runs.set(execution.runId, listed(row, execution, closedAt));
    }
    if (wanted && closedAt && hasAll([...runs.values()], wanted, closedAt)) break;
    ({ nextPageToken } = page);
  } while (nextPageToken.length > 0);
  return [...runs.values()].toSorted((a, b) => b.startedAt - a.startedAt);
}

/** A run as it is now. The list lags a few milliseconds behind. */
export async function readRow(client: Client, execution: Execution): Promise<ListedRun> {
  const { closeTime, memo } = await client.workflow
    .getHandle(execution.workflowId, execution.runId)
    .describe();
  return listed(runRowSchema.parse(memo?.row), execution, closeTime?.getTime());
}

/** The list, with each run that it calls open as that run is now. */
export async function listCurrentRuns(
  client: Client,
  project: string,
  listing?: Listing,
): Promise<ListedRun[]> {
  const runs = await listRuns(client, project, listing);
  return Promise.all(runs.map(async (run) => (run.open ? readRow(client, run.execution) : run)));
}

export async function listOpenRuns(client: Client, project: string): Promise<ListedRun[]> {
  const runs = await listCurrentRuns(client, project, { filter: "ExecutionStatus = 'Running'" });
  return runs.filter(({ open }) => open);
}

/** Whether a run that is not among `open` was still at work at that time. */
export async function hasEndedSince(
  client: Client,
  project: string,
  time: number,
  open: ListedRun[],
): Promise<boolean> {
  const filter = `(ExecutionStatus = 'Running' OR ${closed('since', time)})`;
  const runs = await listRuns(client, project, { filter });
  return runs.some(({ id }) => !open.some((run) => run.id === id));
}

/** A filter on when workflows closed. */
export function closed(when: 'since' | 'by', time: number): string {
  return `CloseTime ${when === 'since' ? '>=' : '<='} '${new Date(time).toISOString()}'`;
}
