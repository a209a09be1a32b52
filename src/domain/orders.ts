import * as z from 'zod';

// Anyone who can reach the server can copy a ciphertext, though not read or change it.
// So each one says where it belongs, and is void anywhere else.

/** A workflow's input carries a nonce, which only one execution may use. */
export const startSchema = z.object({ nonce: z.uuid(), workflowId: z.string(), runId: z.string() });

/** `lineage` holds the starts of a child workflow's ancestors: the child of a copy is a copy too. */
export const startMarkSchema = z.object({ nonce: z.uuid(), lineage: z.array(startSchema).default([]) });

/** What a workflow sends as an activity's one argument. The last of `lineage` is the workflow's own start. */
export const orderSchema = z.object({
  activityId: z.string(),
  activityType: z.string(),
  at: z.number(),
  lineage: z.array(startSchema),
  args: z.array(z.unknown()),
});

/** What the worker answers. */
export const receiptSchema = z.object({ receipt: z.string(), result: z.unknown().optional() });

export type Start = z.infer<typeof startSchema>;
export type Order = z.infer<typeof orderSchema>;
export type Receipt = z.infer<typeof receiptSchema>;

/** An activity whose answer was forged is ordered again, as the same task. */
export function activityIdOf(task: string, repeats: number): string {
  return `${task}.${repeats}`;
}

export function parseActivityId(id: string): { task: string; repeats: number } {
  const [task = id, repeats = 0] = id.split('.');
  return { task, repeats: Number(repeats) };
}
