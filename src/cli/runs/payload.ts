import type { Client } from '@temporalio/client';
import type { Payload } from '@temporalio/common';

/** Decrypts a payload from one of Temporal's raw answers, which the client leaves as they came. */
export async function decode(client: Client, payload: Payload | null | undefined): Promise<unknown> {
  const { payloadCodecs, payloadConverter } = client.options.loadedDataConverter;
  const [plain] = (payload && (await payloadCodecs[0]?.decode([payload]))) ?? [];
  return plain && payloadConverter.fromPayload(plain);
}
