import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { withLock } from '../adapters/lock.ts';
import { runRowSchema } from '../domain/run-row.ts';
import { engineFile, idleMs, readState, writeState } from './engine-files.ts';

/** A run that waits for a person needs no engine, and its jobs wait with it. */
async function hasWork(client: Client): Promise<boolean> {
  const query = "ExecutionStatus = 'Running' AND WorkflowType != 'runJob'";
  for await (const { memo } of client.workflow.list({ query })) {
    if ((runRowSchema.safeParse(memo?.row).data?.status ?? 'running') === 'running') return true;
  }
  return false;
}

/** Under the engine's lock, so a command either renews the lease first, or finds the engine retired. */
function retire(): Promise<boolean> {
  return withLock('engine', async () => {
    const state = readState();
    if (!state || Date.now() - statSync(engineFile('lease')).mtimeMs < idleMs) return false;
    writeState({ ...state, retired: true });
    return true;
  });
}

/** Resolves once the engine has had neither work nor a command for a while. */
export async function untilIdle(client: Client): Promise<void> {
  for (let quietChecks = 0; quietChecks < 4 || !(await retire());) {
    await sleep(idleMs / 4);
    quietChecks = (await hasWork(client).catch(() => true)) ? 0 : quietChecks + 1;
  }
}
