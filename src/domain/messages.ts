import * as z from 'zod';
import { routeSchema } from './agent.ts';
import { spendSchema } from './budget.ts';
import { commitSchema, graphSchema, jobSpecSchema, runContextSchema, runFlagsSchema } from './run-plan.ts';

/** What a person can tell a run. */
export const commandSchema = z.discriminatedUnion('action', [
  z.object({ action: z.literal('pause') }),
  z.object({
    action: z.literal('resume'),
    context: runContextSchema,
    flags: runFlagsSchema,
    /** The source as it reads now. */
    graph: graphSchema.optional(),
    note: z.string().optional(),
  }),
  z.object({ action: z.literal('stop'), job: z.string().optional() }),
  z.object({
    action: z.literal('retry'),
    job: z.string(),
    /** Hands the job to someone else. Its access stays as it is. */
    assignee: jobSpecSchema.pick({ member: true, role: true }).extend({ route: routeSchema }).optional(),
  }),
  /** Answers a run that waits for approval. `proposal` is the user's edit of it. */
  z.object({ action: z.enum(['approve', 'edit']), proposal: z.unknown().optional() }),
]);

/** The run's id and a nonce make an Update with no key, or a copied one, fail its validator. */
export const steeringSchema = z.object({ run: z.string(), nonce: z.string(), command: commandSchema });

/** What a job can ask of its run. All but `replayed` get a reply. */
export const requestSchema = z.discriminatedUnion('type', [
  // May I go on? `blocked` pauses the run first.
  z.object({ type: z.literal('proceed'), blocked: z.string().optional() }),
  // May I call the agent? `hold` keeps every job from this provider until then.
  z.object({ type: z.literal('call'), hold: z.object({ until: z.number(), why: z.string() }).optional() }),
  // `passed`: there is nothing to verify, so the verdict can come at once unless the change must be replayed.
  z.object({ type: z.literal('join'), base: commitSchema, commit: commitSchema, passed: z.boolean() }),
  z.object({ type: z.literal('replayed'), candidate: commitSchema }),
  z.object({ type: z.literal('checked'), candidate: commitSchema, passed: z.boolean(), green: z.boolean() }),
]);

/** `execution` and `sequence` make a copied signal harmless. */
const envelope = { execution: z.string(), sequence: z.int() };

export const jobMessageSchema = z.object({
  ...envelope,
  job: z.string(),
  spend: spendSchema,
  request: requestSchema,
});

export const replySchema = z.object({
  stop: z.boolean().optional(),
  /** What changed while the run was paused. */
  news: z.object({ run: runContextSchema, job: jobSpecSchema, guidance: z.string() }).optional(),
  /** For `join`: the commit to replay on. */
  onto: commitSchema.optional(),
  /** For `join`: that commit has passed verify already. */
  green: z.boolean().optional(),
  /** For `join`: no job is ahead, so a job whose change passes need not ask for a verdict, and lands as it ends. */
  first: z.boolean().optional(),
  verdict: z.enum(['landed', 'rejected', 'stale']).optional(),
  /** With `rejected`: the tasks of the jobs that have landed since this one's base. */
  others: z.string().optional(),
});

export const runMessageSchema = z.object({
  ...envelope,
  /** With no reply, the message interrupts the job's step. */
  reply: replySchema.optional(),
});

export type Command = z.infer<typeof commandSchema>;
export type Steering = z.infer<typeof steeringSchema>;
export type Request = z.infer<typeof requestSchema>;
export type JobMessage = z.infer<typeof jobMessageSchema>;
export type Reply = z.infer<typeof replySchema>;
export type RunMessage = z.infer<typeof runMessageSchema>;
