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
  const runs: ListedRun[] = [];
  // The client's own list would decrypt every memo of each run, and only the row is needed.
  let nextPageToken: Uint8Array | undefined;
  do {
    const pageSize = wanted ? Math.min(1000, 50 + 3 * runs.length) : 1000;
    const page = await client.workflowService.listWorkflowExecutions({ ...request, pageSize, nextPageToken });
    for (const { memo, closeTime, ...info } of page.executions) {
      const execution = { workflowId: info.execution?.workflowId ?? '', runId: info.execution?.runId ?? '' };
      const { data: row } = runRowSchema.safeParse(
        await decode(client, memo?.fields?.row, execution.workflowId),
      );
      if (!row) continue;
      // A run that was terminated could not say so in its row.
      const cut = closeTime &&
        row.endedAt === undefined && {
          status: 'stopped' as const,
          endedAt: Number(closeTime.seconds) * 1000,
        };
      runs.push({ ...row, ...cut, execution, open: !closeTime });
    }
    const last = page.executions.at(-1)?.closeTime;
    if (wanted && last && hasAll(runs, wanted, Number(last.seconds) * 1000 + (last.nanos ?? 0) / 1e6)) break;
    ({ nextPageToken } = page);
  } while (nextPageToken.length > 0);
  return runs.toSorted((a, b) => b.startedAt - a.startedAt);
}

/** A run as it is now. The list lags a few milliseconds behind. */
export async function readRow(client: Client, execution: Execution): Promise<ListedRun> {
  const { status, memo } = await client.workflow.getHandle(execution.workflowId, execution.runId).describe();
  return { ...runRowSchema.parse(memo?.row), execution, open: status.name === 'RUNNING' };
}

/** A run that has only just ended is left out. */
export async function listOpenRuns(client: Client, project: string): Promise<ListedRun[]> {
  const listed = await listRuns(client, project, { filter: "ExecutionStatus = 'Running'" });
  const current = await Promise.all(listed.map(({ execution }) => readRow(client, execution)));
  return current.filter(({ open }) => open);
}

/** Whether a run that is not among `open` was still at work at that time. */
export async function hasEndedSince(
  client: Client,
  project: string,
  time: number,
  open: ListedRun[],
): Promise<boolean> {
  const filter = `(ExecutionStatus = 'Running' OR ${closed('since', time)})`;
  const listed = await listRuns(client, project, { filter });
  return listed.some(({ id }) => !open.some((run) => run.id === id));
}

/** A filter on when workflows closed. */
export function closed(when: 'since' | 'by', time: number): string {
  return `CloseTime ${when === 'since' ? '>=' : '<='} '${new Date(time).toISOString()}'`;
}
