import { removeRunFolder, saveEnvironment } from '../../adapters/run-folder.ts';
import { describeTurns, type Turn } from '../../domain/conversation.ts';
import { messageOf } from '../../domain/errors.ts';
import { type Capture, captureBudget, captureWorkflowId, excerpt } from '../../domain/memory/capture.ts';
import type { RunContext } from '../../domain/run-plan.ts';
import { connect } from '../../worker/client.ts';
import { taskQueue } from '../../worker/engine-files.ts';
import { tell } from '../output.ts';

/** Hands a conversation to the engine, which draws its lessons after this command has ended. */
export async function captureConversation(context: RunContext, turns: Turn[]): Promise<void> {
  const workflowId = captureWorkflowId(context);
  const input: Capture = {
    workflowId,
    context,
    episodes: [{ text: excerpt(describeTurns(turns), captureBudget) }],
  };
  try {
    const client = await connect(tell);
    saveEnvironment(context.id, process.env);
    await client.workflow.start('capture', { workflowId, taskQueue, args: [input] });
  } catch (error) {
    await removeRunFolder(context.id);
    tell(`No lessons are drawn from this conversation: ${messageOf(error)}`);
  }
}
