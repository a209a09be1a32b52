// A run's history grows by about 70 events a job, and by less where jobs end together and share a push.

/** Temporal terminates a workflow at 51,200 events or 50 MB. The rest is for the jobs at work, and to end in order. */
export function historyIsFull({
  historyLength,
  historySize,
}: Record<'historyLength' | 'historySize', number>): boolean {
  return historyLength > 47_000 || historySize > 40_000_000;
}

export const historyFull =
  'This run has filled the room that Temporal gives one, so it starts no more jobs. What has landed is kept. End it with `locus runs stop`. For issues or a sprint, the same command then does the rest.';

/**
 * A task that a dead worker held is sent again after this long. A new worker must replay the whole history within it,
 * or begin again. Temporal allows two minutes at most.
 */
export function taskTimeoutMs(jobs: number): number {
  return Math.min(Math.max(5000, 150 * jobs), 120_000);
}
