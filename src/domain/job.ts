import * as z from 'zod';
import { sessionSchema } from './agent.ts';
import { spendSchema } from './budget.ts';
import { commitSchema, idSchema, jobSpecSchema, laneSchema, runContextSchema } from './run-plan.ts';

/** Why a commit cannot land as it is. `output` goes to the agent that repairs it. */
export const faultSchema = z.object({
  kind: z.enum(['verify', 'hook', 'conflict', 'secret']),
  /** One line, such as "`npm test` fails". */
  summary: z.string(),
  output: z.string(),
  hint: z.string().optional(),
});

/** All of a job's work, as one commit on `base`. */
export const changeSchema = z.object({
  base: commitSchema,
  commit: commitSchema,
  tree: commitSchema,
  message: z.string(),
  /** Files that a replay left with conflicts, until they are resolved. */
  conflicts: z.array(z.string()),
  /** What a reviewer should know, such as a deleted test. */
  warnings: z.array(z.string()),
  fault: faultSchema.optional(),
});

export const checkSchema = z.discriminatedUnion('result', [
  z.object({ result: z.literal('passed'), flaky: z.boolean() }),
  z.object({ result: z.literal('no-command') }),
  z.object({ result: z.literal('base-fails'), fault: faultSchema }),
  z.object({ result: z.literal('failed'), fault: faultSchema }),
]);

/** In a pool: the worker that has a job, the provider that it was chosen for, and the job's worktree there. */
const placementSchema = z.object({ host: z.string(), provider: z.string(), worktree: idSchema });

/** What a later attempt needs to go on where this one ended. */
export const progressSchema = z.object({
  base: commitSchema,
  /** The agent's account of its work. */
  summary: z.string(),
  /** Whether the agent got to the end of its task. */
  finished: z.boolean(),
  subject: z.string().optional(),
  /** A writer's structured answer, for an attempt that lands its work with no call. */
  structured: z.unknown().optional(),
  session: sessionSchema.optional(),
  change: changeSchema.optional(),
  placement: placementSchema.optional(),
});

const ended = { progress: progressSchema, spend: spendSchema, path: z.string().optional() };
const unfinished = { ...ended, reason: z.string() };

export const jobOutcomeSchema = z.discriminatedUnion('status', [
  z.object({ status: z.literal('landed'), ...ended, check: checkSchema, structured: z.unknown().optional() }),
  z.object({ status: z.literal('answered'), ...ended, structured: z.unknown().optional() }),
  z.object({ status: z.literal('no-changes'), ...unfinished, structured: z.unknown().optional() }),
  z.object({ status: z.literal('failed'), ...unfinished }),
  z.object({ status: z.literal('stopped'), ...unfinished }),
]);

/** Where a job works. Activities take this, and find all else from it. */
export const jobSiteSchema = z.object({
  run: runContextSchema,
  job: jobSpecSchema,
  lane: laneSchema
    .pick({ base: true, origin: true, ordered: true })
    .extend({ branch: z.string().optional() }),
  worktree: idSchema,
  slot: z.int(),
});

export const jobInputSchema = z.object({
  site: jobSiteSchema,
  runWorkflowId: z.string(),
  attempt: z.int(),
  /** The lane's head when the job starts. */
  head: commitSchema,
  /** What the jobs that it depends on reported. */
  evidence: z.string(),
  /** What the user has said or edited since the last attempt. */
  guidance: z.string(),
  kept: progressSchema.optional(),
  /** Until then, the job's first call needs no word from the run. */
  permittedUntil: z.number(),
});

export type Fault = z.infer<typeof faultSchema>;
export type Change = z.infer<typeof changeSchema>;
export type Check = z.infer<typeof checkSchema>;
export type Placement = z.infer<typeof placementSchema>;
export type Progress = z.infer<typeof progressSchema>;
export type JobOutcome = z.infer<typeof jobOutcomeSchema>;
export type JobSite = z.infer<typeof jobSiteSchema>;
export type JobInput = z.infer<typeof jobInputSchema>;
