import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import {
  type Client,
  WorkflowNotFoundError,
  WorkflowUpdateFailedError,
  WorkflowUpdateRPCTimeoutOrCancelledError,
} from '@temporalio/client';
import { removeRunFolder, renewEnvironment, runFolder, saveEnvironment } from '../../adapters/run-folder.ts';
import { LocusError } from '../../domain/errors.ts';
import type { Command, Steering } from '../../domain/messages.ts';
import { isPool } from '../../worker/client.ts';
import type { OpenRun } from './start.ts';

const deadlineMs = 30_000;
/** A worker that has just started replays the run before it answers. This is several times what that takes. */
const replayMsPerEvent = 4;

export class RunEndedError extends LocusError {}

/** A command that lets a run spend brings this shell's environment. A pool's run needs none, and would never remove it. */
function lendEnvironment(client: Client, id: string, { action }: Command): void {
  if (isPool(client)) return;
  if (action === 'resume' || action === 'retry') saveEnvironment(id, process.env);
  if (action === 'approve') renewEnvironment(id, process.env);
}

/** Sends a command to an open run. The run's own words say why it refuses one. */
export async function steer(client: Client, { id, execution }: OpenRun, command: Command): Promise<void> {
  const steering: Steering = { run: id, nonce: randomUUID(), command };
  const handle = client.workflow.getHandle(execution.workflowId, execution.runId);
  const hadFolder = existsSync(runFolder(id));
  lendEnvironment(client, id, command);
  try {
    const { historyLength } = await handle.describe();
    await client.withDeadline(Date.now() + deadlineMs + historyLength * replayMsPerEvent, () =>
      handle.executeUpdate('steer', { args: [steering] }),
    );
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) {
      if (!hadFolder) await removeRunFolder(id);
      throw new RunEndedError(`Run ${id} has ended.`);
    }
    if (error instanceof WorkflowUpdateFailedError)
      throw new LocusError(error.cause?.message ?? error.message);
    if (error instanceof WorkflowUpdateRPCTimeoutOrCancelledError) {
      throw new LocusError(
        `No worker answered for run ${id}. See \`locus ${isPool(client) ? 'workers' : 'server status'}\`.`,
      );
    }
    throw error;
  }
}
