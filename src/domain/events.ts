import * as z from 'zod';
import { callResultSchema, routeSchema } from './agent.ts';
import { budgetSchema, spendSchema } from './budget.ts';
import { checkSchema } from './job.ts';
import { commitSchema, jobSpecSchema } from './run-plan.ts';

/** `paused`, `approval` and `failed` wait for a person, unless the run has ended. */
export const runStatusSchema = z.enum(['running', 'paused', 'approval', 'failed', 'done', 'stopped']);

const endedJobStatusSchema = z.enum(['landed', 'answered', 'no-changes', 'failed', 'stopped', 'skipped']);

const plannedJobSchema = jobSpecSchema
  .pick({ id: true, title: true, lane: true, dependsOn: true, access: true, member: true, phase: true })
  .extend({ route: routeSchema });

const job = z.string();

const eventBodySchema = z.discriminatedUnion('type', [
  // Written by the run.
  z.object({
    type: z.literal('run-started'),
    id: z.string(),
    kind: z.string(),
    title: z.string(),
    request: z.string().optional(),
    budget: budgetSchema,
  }),
  z.object({ type: z.literal('phase'), name: z.string(), phases: z.array(z.string()) }),
  z.object({
    type: z.literal('planned'),
    jobs: z.array(plannedJobSchema),
    lanes: z.array(
      z.object({ id: z.string(), base: commitSchema, start: commitSchema, branch: z.string().optional() }),
    ),
  }),
  z.object({ type: z.literal('budget'), budget: budgetSchema }),
  z.object({ type: z.literal('proposal'), proposal: z.unknown() }),
  z.object({ type: z.literal('status'), status: runStatusSchema, reason: z.string().optional() }),
  z.object({ type: z.literal('job-started'), job, attempt: z.int() }),
  z.object({
    type: z.literal('job-ended'),
    job,
    status: endedJobStatusSchema,
    /** The agent's last words: its summary, its evidence or its question. */
    summary: z.string(),
    reason: z.string().optional(),
    /** The worktree that holds unfinished work. */
    path: z.string().optional(),
  }),
  z.object({ type: z.literal('job-reset'), job, why: z.enum(['resume', 'retry', 'reassign', 'repair']) }),
  z.object({ type: z.literal('lane-moved'), lane: z.string(), head: commitSchema }),
  z.object({ type: z.literal('pushed'), lane: z.string(), head: commitSchema }),
  z.object({
    type: z.literal('pull-request'),
    lane: z.string(),
    number: z.int(),
    url: z.string(),
    draft: z.boolean(),
  }),
  z.object({ type: z.literal('run-ended'), status: runStatusSchema, answer: z.string() }),

  // Written by a job, or by the run about one.
  z.object({
    type: z.literal('step'),
    job,
    step: z.enum(['prepare', 'agent', 'commit', 'queue', 'verify', 'wait']),
    /** In a pool: the worker that does it. */
    host: z.string().optional(),
    /** For `wait`: why, and until when. */
    detail: z.string().optional(),
    until: z.number().optional(),
  }),
  z.object({
    type: z.literal('call'),
    job,
    purpose: z.enum(['task', 'repair']),
    route: routeSchema,
    spend: spendSchema,
    result: callResultSchema.omit({ text: true, structured: true, session: true }),
  }),
  z.object({ type: z.literal('checkpoint'), job, base: commitSchema, commit: commitSchema }),
  z.object({ type: z.literal('check'), job, commit: commitSchema, check: checkSchema }),
  z.object({
    type: z.literal('note'),
    job: job.optional(),
    tag: z.enum(['recovery', 'repair', 'fallback', 'boundary', 'warning', 'info']),
    text: z.string(),
  }),
]);

export const runEventSchema = z.intersection(z.object({ at: z.number() }), eventBodySchema);

/** What an agent is doing now. It travels in heartbeats, not in history. */
export const liveDetailSchema = z.object({
  doing: z.string(),
  model: z.string().optional(),
  subagents: z.number().optional(),
  /** The latest turns of the current call. */
  turns: z.array(z.object({ inputTokens: z.number(), outputTokens: z.number() })).optional(),
});

export type RunStatus = z.infer<typeof runStatusSchema>;
export type JobStatus = 'waiting' | 'running' | z.infer<typeof endedJobStatusSchema>;
export type PlannedJob = z.infer<typeof plannedJobSchema>;
export type EventBody = z.infer<typeof eventBodySchema>;
export type RunEvent = z.infer<typeof runEventSchema>;
export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;
export type LiveDetail = z.infer<typeof liveDetailSchema>;
