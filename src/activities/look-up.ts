import { type Client, WorkflowNotFoundError } from '@temporalio/client';
import { decode } from './payload.ts';
import type { Execution } from './run-list.ts';

const deadlineMs = 3000;

/** A workflow that has been deleted is not open. It throws when the server does not answer. */
export async function lookUp(
  client: Client,
  workflowId: string,
  runId?: string,
): Promise<{ open: boolean; runId?: string; memo?: Record<string, unknown> }> {
  try {
    const found = await client.withDeadline(Date.now() + deadlineMs, () =>
      client.workflow.getHandle(workflowId, runId).describe(),
    );
    return { open: found.status.name === 'RUNNING', runId: found.runId, memo: found.memo };
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return { open: false };
    throw error;
  }
}

export async function listExecutions(client: Client, query: string): Promise<Execution[]> {
  const executions = [];
  for await (const { workflowId, runId } of client.workflow.list({ query }))
    executions.push({ workflowId, runId });
  return executions;
}

/** What a workflow was started with. */
export async function readInput(client: Client, execution: Execution): Promise<unknown> {
  const request = { namespace: client.options.namespace, execution, maximumPageSize: 1 };
  const { history } = await client.workflowService.getWorkflowExecutionHistory(request);
  const input = history?.events?.[0]?.workflowExecutionStartedEventAttributes?.input;
  return decode(client, input?.payloads?.[0], execution.workflowId);
}
