import type { Client } from '@temporalio/client';
import * as z from 'zod';
import type { Execution } from '../../activities/run-list.ts';
import { type LiveDetail, liveDetailSchema } from '../../domain/events.ts';
import { decode } from './payload.ts';

/** What the run or one of its jobs is doing now, from its activities' heartbeats. */
export interface Live {
  job?: string;
  detail?: LiveDetail;
  /** The fault that it is waiting out, such as GitHub being unreachable. */
  retrying?: string;
}

export async function readLive(client: Client, { workflowId, runId }: Execution): Promise<Live> {
  const { raw, memo } = await client.workflow.getHandle(workflowId, runId).describe();
  const pending = raw.pendingActivities ?? [];
  const heartbeat = pending.find((activity) => activity.heartbeatDetails)?.heartbeatDetails?.payloads;
  const failure = pending.find((activity) => activity.lastFailure?.applicationFailureInfo)?.lastFailure;
  return {
    job: z.string().safeParse(memo?.job).data,
    detail: liveDetailSchema.safeParse(await decode(client, heartbeat?.[0])).data,
    retrying: z.object({ message: z.string() }).safeParse(await decode(client, failure?.encodedAttributes))
      .data?.message,
  };
}
