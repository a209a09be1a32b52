import { setCurrentDetails, upsertSearchAttributes, workflowInfo } from '@temporalio/workflow';
import { describeCost, type Spend } from '../../domain/budget.ts';
import { jobName } from '../../domain/run-plan.ts';
import { summarizeRun } from '../../domain/run-summary.ts';
import { hasSucceeded, type RunView } from '../../domain/run-view.ts';
import { searchAttributes } from '../../domain/search-attributes.ts';
import { count, fenced, keepStart, oneLine, paragraphs } from '../../domain/text.ts';

function details(view: RunView, spend: Spend): string {
  const { id, status, phase, reason, jobs, answer } = view;
  const facts = [
    `Run ${id}: ${status}`,
    phase,
    `${jobs.filter(hasSucceeded).length} of ${count(jobs.length, 'job')} done`,
    `${count(spend.calls, 'agent call')}, cost ${describeCost(spend)}`,
  ];
  const atWork = jobs
    .filter((job) => job.status === 'running')
    .map((job) => `At work: ${jobName(job.id)} ${oneLine(job.title)}`);
  const result = answer ?? (status === 'running' ? atWork.join('\n') : summarizeRun(view));
  return paragraphs(facts.filter(Boolean).join('\n'), reason, keepStart(result, 10_000));
}

/** Tells Temporal's UI how the run stands. It renders Markdown, so people's words go in a code block. */
export function showInUi(view: RunView, spend: Spend): void {
  setCurrentDetails(fenced(details(view, spend)));
  const key = searchAttributes.status;
  const shown = workflowInfo().typedSearchAttributes.get(key);
  if (shown !== undefined && shown !== view.status) upsertSearchAttributes([{ key, value: view.status }]);
}
