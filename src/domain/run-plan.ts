import * as z from 'zod';
import { accessSchema, routeSchema } from './agent.ts';
import { repositorySchema } from './repository.ts';
import { settingsSchema } from './settings.ts';

export const commitSchema = z.string().regex(/^[0-9a-f]{40,64}$/);

/** Ids become parts of paths and ref names. */
export const idSchema = z.string().regex(/^[a-z0-9][a-z0-9_-]{0,79}$/);

/** The snapshot that a run takes of the user's checkout, when it starts and when it resumes. */
export const runContextSchema = z.object({
  id: idSchema,
  /** Names the project in workflow ids: the repository, or the checkout where there is none. */
  project: z.string(),
  root: z.string(),
  gitDir: z.string(),
  remote: z.string().optional(),
  repository: repositorySchema.optional(),
  /** Set when `remote` is a fork of `repository`; `upstream` is where to fetch the base from. */
  fork: z.object({ repository: repositorySchema, upstream: z.string() }).optional(),
  /** A pool's workers do the work, each in its own clone. */
  pool: z.boolean().optional(),
  /** With flags and detected commands filled in. */
  settings: settingsSchema,
  route: routeSchema,
  instructions: z.string(),
});

export const jobSpecSchema = z.object({
  id: idSchema,
  title: z.string(),
  lane: idSchema,
  dependsOn: z.array(z.string()),
  access: accessSchema,
  /** What the agent is asked to do. */
  task: z.string(),
  memory: z.string().default(''),
  /** What the job works on, such as `issue-42`. No two jobs of a project hold one lock at once. */
  lock: z.string().optional(),
  /** Default: the run's route. */
  route: routeSchema.optional(),
  member: z.string().optional(),
  /** What the member is told about itself. */
  role: z.string().optional(),
  phase: z.string().optional(),
  issue: z.object({ number: z.int(), id: z.string() }).optional(),
  /** A JSON schema for the answer. */
  schema: z.record(z.string(), z.unknown()).optional(),
  images: z.array(z.string()).optional(),
  /** A commit to merge into the lane, in place of a task. An agent is called only if that goes wrong. */
  merge: commitSchema.optional(),
  /** A failing base does not excuse a failing verify: the job is there to mend it. */
  mustPass: z.boolean().optional(),
  /** Outcomes that neither hold back dependents nor need a person. */
  tolerates: z.array(z.enum(['no-changes', 'failed'])).optional(),
});

export const deliverySchema = z.object({
  branch: z.string(),
  /** An old tip of the branch, all made by Locus, that the first push may replace. */
  replaces: commitSchema.optional(),
  /** Without it, the branch is only pushed. */
  pullRequest: z.object({ base: z.string(), title: z.string() }).optional(),
  /** Issues that were on the branch before this run. */
  earlier: z.array(z.object({ number: z.int() })).default([]),
  /** Some of the branch's issues were skipped, so its pull request stays a draft. */
  partial: z.boolean().optional(),
});

/** A line of commits that jobs land on, one after another. */
export const laneSchema = z.object({
  id: idSchema,
  /** What the lane's work is compared with. */
  base: commitSchema,
  head: commitSchema,
  /** Whose code `base` is. Only the user's own is set up outside the sandbox; a stranger's is never run. */
  origin: z.enum(['user', 'stranger']).default('user'),
  /** Jobs land in plan order, and a conflict fails its job in place of going to an agent. */
  ordered: z.boolean().default(false),
  /** Without it, the work stays in the local repository. */
  delivery: deliverySchema.optional(),
});

export const graphSchema = z.object({ jobs: z.array(jobSpecSchema), lanes: z.array(laneSchema) });

/** Where a graph came from, so that it can be read again on resume. */
export const sourceSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('issues'), numbers: z.array(z.int()) }),
  // With no name, all that are open. `titles` are those that the run works on.
  z.object({ kind: z.literal('sprints'), name: z.string().optional(), titles: z.array(z.string()) }),
]);

/** The flags of the command that started a run. They hold on resume, unless given again. */
export const runFlagsSchema = z.object({
  provider: z.string().optional(),
  model: z.string().optional(),
  maxParallel: z.int().optional(),
  sequential: z.boolean().optional(),
  sandbox: z.union([z.literal(false), z.enum(['os', 'docker'])]).optional(),
  budget: z.record(z.string(), z.number()).optional(),
  pool: z.boolean().optional(),
  review: z.boolean().optional(),
});

/** The part of every run's input that the engine reads. */
export const runStartSchema = z.object({
  /** Must be the workflow's own id, so that a start with no key, or a copied one, does nothing. */
  workflowId: z.string(),
  kind: z.string(),
  title: z.string(),
  /** The user's words, where the run began with some. */
  request: z.string().optional(),
  context: runContextSchema,
  flags: runFlagsSchema,
  source: sourceSchema.optional(),
  /** Branches that it will write to, where no graph names them at the start. */
  branches: z.array(z.string()).optional(),
});

export const graphRunSchema = runStartSchema.extend({ graph: graphSchema });

export type RunContext = z.infer<typeof runContextSchema>;
export type JobSpec = z.infer<typeof jobSpecSchema>;
export type Delivery = z.infer<typeof deliverySchema>;
export type Lane = z.infer<typeof laneSchema>;
export type Graph = z.infer<typeof graphSchema>;
export type Source = z.infer<typeof sourceSchema>;
export type RunFlags = z.infer<typeof runFlagsSchema>;
export type RunStart = z.infer<typeof runStartSchema>;

/** With no name, the prefix of all the project's runs. */
export function runWorkflowId(project: string, name = ''): string {
  return `locus/${project}/run/${name}`;
}

export function jobWorkflowId(run: RunContext, job: JobSpec): string {
  return `locus/${run.project}/job/${job.lock ?? `${run.id}-${job.id}`}`;
}

/** The ref that keeps a job's latest commit. With no job, the prefix of all the run's refs. */
export function checkpointRef(runId: string, jobId = ''): string {
  return `refs/locus/runs/${runId}/${jobId}`;
}

/** A job as people name it: `#42` for an issue. */
export function jobName(id: string): string {
  return /^\d+$/.test(id) ? `#${id}` : id;
}
