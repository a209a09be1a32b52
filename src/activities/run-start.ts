import { setTimeout as sleep } from 'node:timers/promises';
import { deflateSync } from 'node:zlib';
import {
  type Client,
  WorkflowExecutionAlreadyStartedError,
  type WorkflowStartOptions,
} from '@temporalio/client';
import { withLock } from '../adapters/lock.ts';
import { removeRunFolder, saveEnvironment } from '../adapters/run-folder.ts';
import { LocusError, messageOf } from '../domain/errors.ts';
import { taskTimeoutMs } from '../domain/history-room.ts';
import type { Environment } from '../domain/repository.ts';
import { type Graph, type RunStart, runWorkflowId } from '../domain/run-plan.ts';
import { firstRow, runRowSchema } from '../domain/run-row.ts';
import { searchAttributes } from '../domain/search-attributes.ts';
import { beginStart, endStart, sweepFalseStarts } from './false-starts.ts';
import { type Execution, type ListedRun, listOpenRuns, listRuns } from './run-list.ts';
import { plainSummary } from '../domain/text.ts';

export interface OpenRun {
  id: string;
  execution: Execution;
}

/** Temporal takes no payload over 2 MB. */
const maxCompressedBytes = 1_800_000;

export function assertFits(input: unknown): void {
  const json = Buffer.from(JSON.stringify(input));
  if (json.length < maxCompressedBytes || deflateSync(json).length < maxCompressedBytes) return;
  throw new LocusError(
    'The text of this run is over 1.8 MB, even compressed. Split the work into smaller runs.',
  );
}

/** Who starts a run: a command, or a watch on its behalf. */
export interface Starter {
  client: Client;
  taskQueue: string;
  env: Environment;
}

export type RunInput = Omit<RunStart, 'workflowId'> & { graph?: Graph };

/** Starts a run under a name that is its lock. If a run of that name is open, the result is that one. */
export async function startRunAs<Input extends RunInput>(
  starter: Starter,
  workflow: string,
  name: string,
  start: Input,
): Promise<OpenRun> {
  const { client, taskQueue, env } = starter;
  const { context, title } = start;
  const workflowId = runWorkflowId(context.project, name);
  assertFits(start);
  if (!context.pool) {
    await sweepFalseStarts(client);
    beginStart(context.id, workflowId);
    saveEnvironment(context.id, env);
  }
  const jobs = start.graph?.jobs.length ?? start.branches?.length ?? 0;
  const options: WorkflowStartOptions = {
    workflowId,
    taskQueue,
    args: [{ ...start, workflowId }],
    memo: { row: firstRow(start, Date.now()) },
    staticSummary: plainSummary(title),
    workflowTaskTimeout: taskTimeoutMs(start.flags.review ? 3 * jobs : jobs),
  };
  const typedSearchAttributes = [
    { key: searchAttributes.repository, value: context.project },
    { key: searchAttributes.kind, value: start.kind },
    { key: searchAttributes.status, value: 'running' },
  ];
  try {
    // A shared server may not know the attributes.
    const { firstExecutionRunId: runId } = await client.workflow
      .start(workflow, { ...options, typedSearchAttributes })
      .catch((error: unknown) => {
        if (!(error instanceof Error && /search attribute/i.test(messageOf(error.cause)))) throw error;
        return client.workflow.start(workflow, options);
      });
    endStart(context.id);
    return await onceListed(client, context.project, { id: context.id, execution: { workflowId, runId } });
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
    const { runId, memo } = await client.workflow.getHandle(workflowId).describe();
    const { data: row } = runRowSchema.safeParse(memo?.row);
    // An activity that is done again meets the run that it started itself.
    if (row && row.id !== context.id) await removeRunFolder(context.id);
    if (row) return onceListed(client, context.project, { id: row.id, execution: { workflowId, runId } });
    if (context.pool) throw new LocusError(`${workflowId} is open under another key. Check LOCUS_POOL_KEY.`);
    await client.workflow.getHandle(workflowId, runId).terminate('It holds an id that belongs to Locus.');
    return startRunAs(starter, workflow, name, start);
  }
}

/** Temporal's list lags behind, and whoever starts or names a run next must find this one. */
async function onceListed(client: Client, project: string, run: OpenRun): Promise<OpenRun> {
  const filter = `RunId = '${run.execution.runId}'`;
  // The run has begun, so a list that fails must not fail its start.
  const isListed = async (): Promise<boolean> =>
    (await listRuns(client, project, { filter }).catch(() => [])).length > 0;
  const deadline = Date.now() + 5000;
  // A shared server limits how often it lists.
  for (let pause = 10; !(await isListed()) && Date.now() < deadline; pause *= 2) await sleep(pause);
  return run;
}

/** Holds a lock while `start` starts runs, so that no two can take one issue or branch. */
export function withClaims(
  client: Client,
  project: string,
  start: (open: ListedRun[]) => Promise<OpenRun[]>,
): Promise<OpenRun[]> {
  return withLock(`start ${project}`, async () => start(await listOpenRuns(client, project)));
}
