import type { Graph } from './run-plan.ts';

/**
 * The same jobs on the same commits, for a run that must not get in the first one's way. It takes no issue's lock,
 * sets no label and opens no pull request, and each lane goes to a branch of the new run's own.
 */
export function replayGraph({ jobs, lanes }: Graph, runId: string): Graph {
  return {
    jobs: jobs.map((job) => ({ ...job, lock: undefined, issue: undefined })),
    lanes: lanes.map((lane) => ({
      ...lane,
      delivery: { branch: `locus/replay-${runId}-${lane.id}`, earlier: [] },
    })),
  };
}
