import { workflowInfo } from '@temporalio/workflow';
import { questionSchema, queues } from '../domain/pool.ts';
import { act, bestEffort } from './activities.ts';
import { acceptInput } from './messages.ts';

/** Takes a command's question to one worker of a pool, which no other machine need be able to reach. */
export function askHost(input: unknown): Promise<unknown> {
  const { workflowId, taskQueue: pool } = workflowInfo();
  const { host, logs } = acceptInput(questionSchema, input, (parsed) => parsed.workflowId === workflowId);
  const taskQueue = queues.host(pool, host);
  const worker = act(`Ask ${host}`, { ...bestEffort, taskQueue, scheduleToStartTimeout: '5s' });
  return logs ? worker.readLogs(logs) : worker.describeHost();
}
