import { describeCost } from '../../domain/budget.ts';
import { summarizeRun } from '../../domain/run-summary.ts';
import { isUnfinished, type RunView } from '../../domain/run-view.ts';
import { count, paragraphs } from '../../domain/text.ts';
import { type JsonOption, show } from '../output.ts';
import { describeApproval, resultSteps } from './team.ts';

function nextSteps({ id, kind, jobs }: RunView): string {
  const stuck = jobs.find(isUnfinished);
  const resume = kind === 'issues' || kind === 'sprint' ? 'locus run --resume' : `locus runs resume ${id}`;
  const steps = [
    stuck && `  See why:  locus logs ${/^\d+$/.test(stuck.id) ? stuck.id : id}`,
    `  Go on:    ${resume}${stuck ? ' [--note "…"]' : ''}`,
    `  Give up:  locus runs stop ${id}`,
  ];
  return steps.filter(Boolean).join('\n');
}

export function describeDetached({ id }: { id: string }): string {
  return `Run ${id} goes on in the background. Follow it with \`locus runs attach ${id}\`.`;
}

/** What a run has come to: its results, its cost, and what to do next if it waits. */
export function describeOutcome(view: RunView): string {
  const { id, status, reason, spend, answer, endedAt } = view;
  const cost = `${count(spend.calls, 'agent call')}, cost ${describeCost(spend)}`;
  if (endedAt !== undefined)
    return paragraphs(
      answer,
      `Run ${id} ${status === 'done' ? 'is done' : `has ended (${status})`}: ${cost}.`,
      resultSteps(view),
    );
  if (status === 'approval') return describeApproval(view);
  if (status === 'running') return describeDetached(view);
  const state = status === 'paused' ? `is paused (${cost}). ${reason}` : `waits for you (${cost}).`;
  return paragraphs(summarizeRun(view), `Run ${id} ${state}\n${nextSteps(view)}`);
}

/** For a command that steers: it has done its part wherever the run stands, so it sets no exit code. */
export function showOutcome(options: JsonOption, view: RunView): void {
  show(options, { runs: [view] }, () => describeOutcome(view));
}
