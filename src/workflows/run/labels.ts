import type { IssueStatus } from '../../domain/labels.ts';
import { act, bestEffort, causeOf } from '../activities.ts';
import type { JobRecord, Run } from './state.ts';
import { inBackground } from './steps.ts';

function stateOf(run: Run, { spec, standing, outcome, skipped }: JobRecord): IssueStatus | undefined {
  if (skipped) return undefined;
  if (standing === 'running' || standing === 'waiting') return 'in-progress';
  if (outcome?.status === 'failed') return 'failed';
  if (outcome?.status !== 'landed') return 'queued';
  return run.lanes.get(spec.lane)?.delivered.has(spec.id) ? 'in-review' : 'in-progress';
}

/** Keeps the labels of issues that have begun in step with their jobs. One that cannot be set is tried again with the next change. */
export function labeller(run: Run): () => void {
  const sent = new Map<number, IssueStatus | undefined>();
  let warned = false;
  return inBackground(run, async () => {
    const { context } = run.start;
    const changes = [...run.jobs.values()].flatMap((job) => {
      const { issue } = job.spec;
      const state = stateOf(run, job);
      return issue && job.attempts > 0 && sent.get(issue.number) !== state ? [{ ...issue, state }] : [];
    });
    if (!context.settings.agent.autoLabel || changes.length === 0) return;
    try {
      await act('Label the issues', bestEffort).labelIssues(context, changes);
      for (const { number, state } of changes) sent.set(number, state);
    } catch (error) {
      if (!warned)
        run.emit({ type: 'note', tag: 'warning', text: `A label could not be set: ${causeOf(error)}` });
      warned = true;
    }
  });
}
