import { isUnfinished, type JobView, type RunView } from '../../../domain/run-view.ts';
import { jobName } from '../../../domain/run-plan.ts';
import type { Order } from './seat.ts';

export interface Binding {
  key: string;
  label: string;
  order: Order;
  /** Asked first, where a slip of the finger would cost work or money. */
  question?: string;
}

function runKeys({ status }: RunView): Binding[] {
  const question = 'Stop this run for good? Its work is kept.';
  const stop: Binding = { key: 's', label: 'stop', order: { action: 'stop' }, question };
  if (status === 'running') return [{ key: 'p', label: 'pause', order: { action: 'pause' } }, stop];
  if (status === 'approval') return [{ key: 'a', label: 'approve', order: { action: 'approve' } }, stop];
  return [{ key: 'r', label: 'resume', order: { action: 'resume' } }, stop];
}

function jobKeys(job: JobView): Binding[] {
  const question = isUnfinished(job) ? undefined : `Redo ${jobName(job.id)} and the jobs that depend on it?`;
  const retry: Binding = { key: 't', label: 'retry job', order: { action: 'retry', job: job.id }, question };
  if (job.status === 'running')
    return [{ key: 'x', label: 'stop job', order: { action: 'stop', job: job.id } }, retry];
  return job.status === 'waiting' || job.status === 'skipped' ? [] : [retry];
}

/** What can be done to a run and its selected job, as they now stand. */
export function bindingsFor(view: RunView, job: JobView | undefined): Binding[] {
  return [...runKeys(view), ...(job && view.status !== 'approval' ? jobKeys(job) : [])];
}
