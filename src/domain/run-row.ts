import * as z from 'zod';
import { noSpend, type Spend, spendSchema } from './budget.ts';
import { runStatusSchema } from './events.ts';
import { type Graph, runFlagsSchema, type RunStart, sourceSchema } from './run-plan.ts';
import { emptyView, hasSucceeded, type RunView } from './run-view.ts';

/** A run's line in a list. It is kept in the workflow's memo, so listing needs neither history nor worker. */
export const runRowSchema = z.object({
  id: z.string(),
  kind: z.string(),
  title: z.string(),
  root: z.string(),
  flags: runFlagsSchema,
  source: sourceSchema.optional(),
  status: runStatusSchema,
  reason: z.string().optional(),
  startedAt: z.number(),
  endedAt: z.number().optional(),
  issues: z.array(z.int()),
  branches: z.array(z.string()).optional(),
  jobs: z.object({ total: z.int(), finished: z.int() }),
  spend: spendSchema,
  pullRequests: z.array(z.string()),
});

export type RunRow = z.infer<typeof runRowSchema>;

type Start = Omit<RunStart, 'workflowId'>;

export function toRow({ context, flags, source, branches = [] }: Start, view: RunView, spend: Spend): RunRow {
  const { id, kind, title, status, reason, startedAt, endedAt } = view;
  const jobs = view.jobs.filter((job) => job.status !== 'skipped');
  const finished = jobs.filter(hasSucceeded);
  return {
    id,
    kind,
    title,
    root: context.root,
    flags: { ...flags, pool: context.pool },
    source,
    status,
    reason,
    startedAt,
    endedAt,
    // A replay has the jobs of issues, and no claim on them.
    issues: kind === 'replay' ? [] : jobs.map((job) => Number(job.id)).filter(Number.isInteger),
    branches: [...new Set([...branches, ...view.lanes.flatMap((lane) => lane.branch ?? [])])],
    jobs: { total: jobs.length, finished: finished.length },
    spend,
    pullRequests: view.lanes.flatMap((lane) => lane.pullRequest?.url ?? []),
  };
}

/** The row that a run starts with. It claims the run's issues before a worker has looked at the run. */
export function firstRow(start: Start & { graph?: Graph }, startedAt: number): RunRow {
  const { context, kind, title, graph } = start;
  const row = toRow(start, { ...emptyView, id: context.id, kind, title, startedAt }, noSpend);
  const branches = graph?.lanes.flatMap(({ delivery }) => delivery?.branch ?? []) ?? row.branches;
  return { ...row, branches, issues: graph?.jobs.flatMap(({ issue }) => issue?.number ?? []) ?? [] };
}
