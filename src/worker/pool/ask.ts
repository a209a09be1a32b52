import { randomUUID } from 'node:crypto';
import { type Client, WorkflowFailedError } from '@temporalio/client';
import type { LogsQuestion } from '../../domain/pool.ts';
import { queueOf } from '../client.ts';

const queueTypes = { workflow: 1, activity: 2 };

/** The workers that have polled a queue in the last five minutes. Some may have died since. */
export async function pollersOf(
  client: Client,
  name: string,
  type: keyof typeof queueTypes,
): Promise<string[]> {
  const { pollers } = await client.workflowService.describeTaskQueue({
    namespace: client.options.namespace,
    taskQueue: { name },
    taskQueueType: queueTypes[type],
  });
  return [...new Set(pollers.flatMap(({ identity }) => identity ?? []))].toSorted();
}

/** A worker's description of itself, or else its logs. Undefined if it does not answer. */
export async function askHost(client: Client, host: string, logs?: LogsQuestion): Promise<unknown> {
  const workflowId = `locus/ask/${randomUUID()}`;
  try {
    return await client.workflow.execute('askHost', {
      workflowId,
      taskQueue: queueOf(client),
      args: [{ workflowId, host, logs }],
      workflowTaskTimeout: '5s',
      workflowExecutionTimeout: '25s',
    });
  } catch (error) {
    if (error instanceof WorkflowFailedError) return undefined;
    throw error;
  }
}
