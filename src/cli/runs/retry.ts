import type { Client } from '@temporalio/client';
import { saveEnvironment } from '../../adapters/run-folder.ts';
import type { Command } from '../../domain/messages.ts';
import { isPool } from '../../worker/client.ts';
import type { OpenRun } from './start.ts';
import { steer } from './steer.ts';

type Assignee = Extract<Command, { action: 'retry' }>['assignee'];

/** Redoes a job and its dependents. Like a resume, it lets a paused run go on, with this shell's environment. */
export async function retryJob(
  client: Client,
  run: OpenRun,
  job: string,
  assignee?: Assignee,
): Promise<void> {
  if (!isPool(client)) saveEnvironment(run.id, process.env);
  await steer(client, run, { action: 'retry', job, assignee });
}
