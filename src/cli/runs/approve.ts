import type { Client } from '@temporalio/client';
import { renewEnvironment } from '../../adapters/run-folder.ts';
import { isPool } from '../../worker/client.ts';
import type { OpenRun } from './start.ts';
import { steer } from './steer.ts';

/** Lets a run go on with its plan. A pool's run needs nothing of this shell, and would never remove it. */
export async function approveRun(client: Client, run: OpenRun): Promise<void> {
  if (!isPool(client)) renewEnvironment(run.id, process.env);
  await steer(client, run, { action: 'approve' });
}
