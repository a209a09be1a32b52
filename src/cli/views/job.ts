import { describeRoute } from '../../domain/agent.ts';
import type { LiveDetail } from '../../domain/events.ts';
import { jobName } from '../../domain/run-plan.ts';
import type { JobView, RunView } from '../../domain/run-view.ts';
import { count } from '../../domain/text.ts';
import { describeTokens } from './figures.ts';
import { withShortPaths } from './log.ts';
import { describeStep } from './event.ts';

/** Who works on a job: its member, and the model that last answered. */
export function describeWorker({ member, route, model }: JobView, liveModel?: string): string {
  const who = describeRoute(route, liveModel ?? model);
  return member ? `${member} (${who})` : who;
}

function describeWait({ dependsOn }: JobView, { jobs, status }: RunView): string {
  const awaited = jobs.filter(
    (other) => dependsOn.includes(other.id) && !['landed', 'answered', 'skipped'].includes(other.status),
  );
  if (awaited.length > 0) return `Waiting for ${awaited.map(({ id }) => jobName(id)).join(', ')}`;
  return status === 'running' ? 'Waiting for a free slot' : 'Waiting for the run to go on';
}

/** What a job is doing or waiting for, or else how it ended. */
export function describeDoing(job: JobView, view: RunView, detail?: LiveDetail): string {
  if (job.status === 'waiting') return describeWait(job, view);
  if (job.status !== 'running') return job.reason ?? (job.summary || job.status);
  if (detail) return withShortPaths(detail.doing);
  return job.step ? describeStep(job.step) : 'Starting';
}

/** A job's branch, its subagents, and its tokens: during a call, those in and out of its latest turns. */
export function describeUsage(
  job: JobView,
  { lanes }: RunView,
  maxTurns: number,
  detail?: LiveDetail,
): string {
  const turns = (detail?.turns ?? [])
    .slice(-maxTurns)
    .map(({ inputTokens, outputTokens }) => `${describeTokens(inputTokens)}/${describeTokens(outputTokens)}`);
  const subagents = job.subagents + (detail?.subagents ?? 0);
  return [
    turns.length > 0
      ? `turns ${turns.join(' ')}`
      : job.spend.tokens > 0 && `${describeTokens(job.spend.tokens)} tokens`,
    subagents > 0 && count(subagents, 'subagent'),
    lanes.find(({ id }) => id === job.lane)?.branch,
  ]
    .filter(Boolean)
    .join(' · ');
}

/** The calls made, and the one under way. */
export function callsOf({ spend, step }: JobView): number {
  return spend.calls + Number(step?.step === 'agent');
}
