import type { Client } from '@temporalio/client';
import type { Payload } from '@temporalio/common';

/** Decrypts a payload from one of Temporal's raw answers, which the client leaves as they came. */
export async function decode(
  client: Client,
  payload: Payload | null | undefined,
  workflowId?: string,
): Promise<unknown> {
  const { payloadCodecs, payloadConverter } = client.options.loadedDataConverter;
  const { namespace } = client.options;
  const context = workflowId ? ({ type: 'workflow', namespace, workflowId } as const) : undefined;
  const [plain] = (payload && (await payloadCodecs[0]?.decode([payload], context))) ?? [];
  return plain && payloadConverter.fromPayload(plain);
}
