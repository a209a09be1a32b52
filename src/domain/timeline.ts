import { criticalPath } from './graph.ts';
import type { JobView, RunView } from './run-view.ts';

export interface TimelineRow {
  job: string;
  /** Whether it is on the chain of jobs that set the run's length. */
  critical: boolean;
  durationMs: number;
  /** Its attempts, as fractions of the run's length. */
  spans: { from: number; to: number }[];
}

/** The time in all of a job's attempts. */
export function jobDuration({ spans }: JobView, now: number): number {
  return spans.reduce((total, { from, to = now }) => total + to - from, 0);
}

export function timelineOf({ jobs, startedAt, endedAt }: RunView, now: number): TimelineRow[] {
  const end = endedAt ?? now;
  const durations = new Map(jobs.map((job) => [job.id, jobDuration(job, end)]));
  const critical = new Set(criticalPath(jobs, (id) => durations.get(id) ?? 0));
  const fraction = (at: number): number => (at - startedAt) / Math.max(1, end - startedAt);
  return jobs.map(({ id, spans }) => ({
    job: id,
    critical: critical.has(id),
    durationMs: durations.get(id) ?? 0,
    spans: spans.map(({ from, to = end }) => ({ from: fraction(from), to: fraction(to) })),
  }));
}
