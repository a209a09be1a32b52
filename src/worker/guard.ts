// The embedded server has no login. This is what keeps a client without the key from using the worker.
import { readdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '@temporalio/activity';
import type { ActivityInterceptors } from '@temporalio/worker';
import { homeFolder } from '../adapters/home.ts';
import { type Order, orderSchema, type Receipt, type Start } from '../domain/orders.ts';

/** Far longer than the workflow task in which an order is written and scheduled. */
const freshMs = 60_000;
/** When each recent order was scheduled. A retry keeps that time, and a copy has another. */
const scheduled = new Map<string, { scheduledAt: number; seenAt: number }>();

/** Not by a timer for each, which would keep its activity's whole context alive. */
function forgetOld(): void {
  for (const [activityId, { seenAt }] of scheduled) {
    if (performance.now() - seenAt < 2 * freshMs) return;
    scheduled.delete(activityId);
  }
}

function isFor({ info }: Context, { activityId, activityType, at, lineage }: Order): boolean {
  const { scheduledTimestampMs: scheduledAt } = info;
  if (activityId !== info.activityId || activityType !== info.activityType) return false;
  if (lineage.at(-1)?.runId !== info.workflowExecution?.runId || scheduledAt - at > freshMs) return false;
  forgetOld();
  if (!scheduled.has(activityId)) scheduled.set(activityId, { scheduledAt, seenAt: performance.now() });
  return scheduled.get(activityId)?.scheduledAt === scheduledAt;
}

/** The first execution to use a nonce owns it. A link is made whole or not at all, and takes no block of the disk. */
function isCopy({ nonce, runId }: Start): boolean {
  const path = join(homeFolder('private', 'starts'), nonce);
  try {
    symlinkSync(runId, path);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EEXIST' && readlinkSync(path) !== runId;
  }
}

/** The path of each execution's link, by its id. */
export type StartLinks = Map<string, string>;

/** A link may go with its history: a copy that was read earlier finds no saved environment, and calls no model. */
export function readStartLinks(): StartLinks {
  const folder = homeFolder('private', 'starts');
  return new Map(
    readdirSync(folder).map((nonce) => [readlinkSync(join(folder, nonce)), join(folder, nonce)]),
  );
}

/** Runs an activity only on an order that its own workflow wrote for it, and answers with a receipt. */
export function guard(context: Context): ActivityInterceptors {
  return {
    inbound: {
      async execute(input, next): Promise<Receipt | undefined> {
        const { data: order } = orderSchema.safeParse(input.args[0]);
        if (!order || !isFor(context, order)) return undefined;
        const copy = order.lineage.find((start) => isCopy(start));
        if (!copy) return { receipt: order.activityId, result: await next({ ...input, args: order.args }) };
        await context.client.workflow.getHandle(copy.workflowId, copy.runId).terminate('A copied start.');
        return undefined;
      },
    },
  };
}
