import type { RunRow } from '../run-row.ts';
import type { Settings } from '../settings.ts';

export const dayMs = 86_400_000;

/** A run that a watch started. Its name says what for, so the runs themselves are the record that bounds rest on. */
export interface WatchRun extends RunRow {
  name: string;
  open: boolean;
}

/** With no number, the start of the name of every watch run. */
export function watchRunPrefix(number?: number): string {
  return number === undefined ? 'watch-' : `watch-${number}-`;
}

export function isAtWork({ open, status }: Pick<WatchRun, 'open' | 'status'>): boolean {
  return open && status === 'running';
}

export function callsToday(runs: WatchRun[], now: number): number {
  return runs
    .filter((run) => isAtWork(run) || (run.endedAt ?? run.startedAt) > now - dayMs)
    .reduce((total, { spend }) => total + spend.calls, 0);
}

/**
 * The calls that a new run may make, or 0 while it has to wait. A run at work holds its whole budget, so runs
 * side by side cannot pass the day's bound together.
 */
export function allowance(runs: WatchRun[], { agent, budget, watch }: Settings, now: number): number {
  const working = runs.filter(isAtWork);
  const held = working.reduce(
    (total, { flags, spend }) => total + Math.max(0, (flags.budget?.calls ?? 0) - spend.calls),
    0,
  );
  const left = Math.max(0, watch.maxCallsPerDay - callsToday(runs, now) - held);
  // A merge and a change, each with its repairs.
  const wanted = Math.min(2 * (1 + agent.maxRepairs), budget.calls ?? Infinity);
  if (working.length === 0) return Math.min(left, wanted);
  return working.length < agent.maxParallel && left >= wanted ? wanted : 0;
}
