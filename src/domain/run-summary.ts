import { withDependents } from './graph.ts';
import { jobName } from './run-plan.ts';
import { isUnfinished, type JobView, type RunView } from './run-view.ts';
import { count, keepStart, listSome, paragraphs } from './text.ts';

function names(ids: string[]): string {
  return listSome(ids.map(jobName), 12);
}

function describeUnfinished(view: RunView, job: JobView): string {
  const dependents = withDependents(view.jobs, [job.id]);
  const waiting = view.jobs
    .filter(({ id, status }) => dependents.has(id) && status === 'waiting')
    .map(({ id }) => id);
  const what =
    { failed: `failed: ${job.reason}`, stopped: 'was stopped.' }[job.status as string] ??
    'ended with no changes.';
  const words = job.summary && keepStart(job.summary, 2000).replaceAll(/^/gm, '  > ');
  return [
    `${jobName(job.id)} ${what}`,
    words,
    job.path && job.status !== 'no-changes' && `Its work is kept in ${job.path}`,
    waiting.length > 0 && `Waiting for it: ${names(waiting)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Where a run stands, in writing: what landed, where it went, and what did not. */
export function summarizeRun(view: RunView): string {
  const delivered = view.lanes.flatMap(({ id, branch, head, pushed, pullRequest }) => {
    const landed = view.jobs.filter((job) => job.lane === id && job.status === 'landed').map((job) => job.id);
    const what = landed.length > 0 ? names(landed) : branch;
    if (branch && head !== pushed) return `${what}: committed as ${head?.slice(0, 10)}, and not pushed`;
    if (pullRequest) return `${what}: ${pullRequest.url}${pullRequest.draft ? ' (draft)' : ''}`;
    return landed.length === 0 ? [] : `${what}: ${branch ? `pushed to ${branch}` : 'landed'}`;
  });
  const unfinished = view.jobs.filter(isUnfinished).map((job) => describeUnfinished(view, job));
  const unstarted = view.jobs.filter(({ status }) => status === 'waiting').length;
  const stopped =
    view.status === 'stopped' &&
    `The run was stopped${unstarted > 0 ? `, with ${count(unstarted, 'job')} not started` : ''}.`;
  return (
    paragraphs(delivered.join('\n'), ...unfinished, stopped) ||
    (view.status === 'done' ? 'There was nothing left to do.' : '')
  );
}
