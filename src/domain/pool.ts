import * as z from 'zod';
import type { Change, Progress } from './job.ts';
import type { Environment } from './repository.ts';
import { idSchema } from './run-plan.ts';
import type { Settings } from './settings.ts';

/** Temporal's own `TEMPORAL_ADDRESS` is often set for other work, so it never counts. */
export function poolAddress({ temporal }: Settings, env: Environment): string | undefined {
  return env.LOCUS_TEMPORAL_ADDRESS || temporal.address;
}

/** A pool's task queues. Its workflows are on `pool` itself, which every worker serves. */
export const queues = {
  /** A run's own steps, such as a push. */
  project: (pool: string, project: string): string => `${pool}/${project}`,
  /** Jobs that wait for a worker. */
  claims: (pool: string, project: string, provider: string): string => `${pool}/${project}/${provider}`,
  /** The steps of the jobs that one worker has claimed. */
  host: (pool: string, host: string): string => `${pool}/@${host}`,
};

/** A hook may be what looks for secrets, so neither kind of refused commit leaves its host. */
export function isShareable({ fault }: Change): boolean {
  return fault?.kind !== 'secret' && fault?.kind !== 'hook';
}

/** What is left of a job's progress without its host's disk. */
export function lastCheckpoint(progress: Progress): Progress {
  if (progress.change && isShareable(progress.change)) return { ...progress, session: undefined };
  return { base: progress.base, summary: '', finished: false };
}

const executionSchema = z.object({ workflowId: z.string(), runId: z.string() });

/** What a worker notes of a job that it takes, so that it can tidy up after any crash. */
export const claimSchema = z.object({ project: z.string(), run: executionSchema, jobWorkflowId: z.string() });

export const logsQuestionSchema = z.object({
  project: z.string(),
  run: idSchema,
  /** How many bytes of each job's log the asker has. */
  offsets: z.record(idSchema, z.int().min(0)),
});

/** With no `logs`, it asks the worker to describe itself. */
export const questionSchema = z.object({
  workflowId: z.string(),
  host: z.string(),
  logs: logsQuestionSchema.optional(),
});

export const hostReportSchema = z.object({
  repositories: z.array(z.string()),
  providers: z.array(z.string()),
  slots: z.int(),
  busy: z.array(z.string()),
  sandbox: z.string(),
  draining: z.boolean(),
});

export const logPiecesSchema = z.array(z.object({ job: z.string(), text: z.string(), next: z.int() }));

export type Claim = z.infer<typeof claimSchema>;
export type LogsQuestion = z.infer<typeof logsQuestionSchema>;
export type HostReport = z.infer<typeof hostReportSchema>;
export type LogPieces = z.infer<typeof logPiecesSchema>;
