import type { Client } from '@temporalio/client';
import { type OpenRun, type RunInput, startRunAs } from '../../activities/run-start.ts';
import { LocusError } from '../../domain/errors.ts';
import { queues } from '../../domain/pool.ts';
import { fullName } from '../../domain/repository.ts';
import type { RunContext } from '../../domain/run-plan.ts';
import { queueOf } from '../../worker/client.ts';
import { pollersOf } from '../../worker/pool/ask.ts';
import { tell } from '../output.ts';

export { assertFits, type OpenRun } from '../../activities/run-start.ts';

async function checkPool(client: Client, { project, repository, fork }: RunContext): Promise<void> {
  if (!repository || fork)
    throw new LocusError(
      'A pool pushes to the GitHub repository itself. Work from a clone of it, not of a fork.',
    );
  if ((await pollersOf(client, queues.project(queueOf(client), project), 'activity')).length > 0) return;
  const name = fullName(repository);
  tell(
    `No worker with this key serves ${name}, so the run waits. Start one with \`locus worker --repo ${name}\`.`,
  );
}

/** Starts a run with this shell's environment. If a run of that name is open, the result is that one. */
export async function startRun<Input extends RunInput>(
  client: Client,
  workflow: string,
  name: string,
  start: Input,
): Promise<OpenRun> {
  if (start.context.pool) await checkPool(client, start.context);
  return startRunAs({ client, taskQueue: queueOf(client), env: process.env }, workflow, name, start);
}
