import type { Client } from '@temporalio/client';
import { type OpenRun, type RunInput, startRunAs } from '../../activities/run-start.ts';
import { taskQueue } from '../../worker/engine-files.ts';

export { assertFits, type OpenRun } from '../../activities/run-start.ts';

/** Starts a run with this shell's environment. If a run of that name is open, the result is that one. */
export function startRun<Input extends RunInput>(
  client: Client,
  workflow: string,
  name: string,
  start: Input,
): Promise<OpenRun> {
  return startRunAs({ client, taskQueue, env: process.env }, workflow, name, start);
}
