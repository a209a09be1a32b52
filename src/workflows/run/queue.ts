import type { JobOutcome } from '../../domain/job.ts';
import { advanceQueue, type QueueMove } from '../../domain/merge-queue.ts';
import { type JobRecord, laneOf, type Run } from './state.ts';

export function moveQueue(run: Run, job: JobRecord, move: QueueMove): void {
  const lane = laneOf(run, job);
  const { queue, verdicts } = advanceQueue(lane.queue, move);
  if (queue.head !== lane.queue.head) run.emit({ type: 'lane-moved', lane: lane.spec.id, head: queue.head });
  lane.queue = queue;
  for (const { job: id, verdict, commit } of verdicts) {
    if (commit) lane.landed.push({ job: id, commit });
    const attempt = run.jobs.get(id)?.attempt;
    if (attempt) attempt.verdict = verdict;
  }
  if (verdicts.some(({ commit }) => commit)) lane.deliver();
}

export function recordCheck(
  run: Run,
  job: JobRecord,
  { candidate, passed, green }: { candidate: string; passed: boolean; green: boolean },
): void {
  const { id } = job.spec;
  moveQueue(run, job, { type: 'replayed', job: id, candidate });
  if (green) laneOf(run, job).green.add(candidate);
  if (!job.attempt?.stopping) moveQueue(run, job, { type: 'checked', job: id, passed });
}

/** A job that was first in the queue ends without asking for its verdict. It lands now, unless it was stopped meanwhile. */
export function confirmLanding(run: Run, job: JobRecord, outcome: JobOutcome): JobOutcome {
  const hasLanded = (): boolean => job.attempt?.verdict === 'landed';
  if (outcome.status !== 'landed' || hasLanded()) return outcome;
  const { change } = outcome.progress;
  if (change?.base === laneOf(run, job).queue.head)
    recordCheck(run, job, {
      candidate: change.commit,
      passed: true,
      green: outcome.check.result === 'passed',
    });
  return hasLanded() ? outcome : { ...outcome, status: 'stopped', reason: 'It was stopped.' };
}
