import { randomUUID } from 'node:crypto';
import {
  type Client,
  WorkflowNotFoundError,
  WorkflowUpdateFailedError,
  WorkflowUpdateRPCTimeoutOrCancelledError,
} from '@temporalio/client';
import { LocusError } from '../../domain/errors.ts';
import type { Command, Steering } from '../../domain/messages.ts';
import { isPool } from '../../worker/client.ts';
import type { OpenRun } from './start.ts';

const deadlineMs = 30_000;

export class RunEndedError extends LocusError {}

/** Sends a command to an open run. The run's own words say why it refuses one. */
export async function steer(client: Client, { id, execution }: OpenRun, command: Command): Promise<void> {
  const steering: Steering = { run: id, nonce: randomUUID(), command };
  const handle = client.workflow.getHandle(execution.workflowId, execution.runId);
  try {
    await client.withDeadline(Date.now() + deadlineMs, () =>
      handle.executeUpdate('steer', { args: [steering] }),
    );
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) throw new RunEndedError(`Run ${id} has ended.`);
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
