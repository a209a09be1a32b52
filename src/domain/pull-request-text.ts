import { describeCost, type Spend, sumSpend } from './budget.ts';
import { mermaid } from './graph.ts';
import type { Check, JobOutcome } from './job.ts';
import { quoteModelText } from './posts.ts';
import { type Delivery, jobName, type JobSpec } from './run-plan.ts';
import { count, fenced, keepEnd, keepStart, oneLine, paragraphs } from './text.ts';

/** With no outcome, the job is still to come. */
export interface LaneJob {
  spec: JobSpec;
  spend: Spend;
  outcome?: JobOutcome;
}

/** What the reports of all jobs may take together, of the 65,536 characters in a body. */
const reportBudget = 40_000;
const largestGraph = 60;

function describeCheck(check: Check, command: string, room: number): string {
  switch (check.result) {
    case 'passed':
      return `**Verify:** \`${command}\` passed${check.flaky ? ', on its second run' : ''}.`;
    case 'no-command':
      return '**Verify:** there is no verify command, so nothing was run.';
    case 'base-fails':
    case 'failed':
      return paragraphs(
        `**Verify:** \`${command}\` fails, and it fails on the base too, so this change is not verified.`,
        fenced(keepEnd(check.fault.output, room)),
      );
  }
}

function describeJob({ outcome }: LaneJob, command: string, room: number): string {
  if (!outcome) return 'Not finished yet.';
  const { summary, change } = outcome.progress;
  const words = quoteModelText(keepStart(summary, room));
  if (outcome.status !== 'landed') {
    return paragraphs(
      'reason' in outcome &&
        `**Not landed (${outcome.status}):** ${quoteModelText(oneLine(outcome.reason, 400))}`,
      words,
    );
  }
  const warnings = (change?.warnings ?? [])
    .map((warning) => `- ${quoteModelText(oneLine(warning))}`)
    .join('\n');
  return paragraphs(
    words,
    describeCheck(outcome.check, command, Math.floor(room / 2)),
    warnings && `**Look closely:**\n${keepStart(warnings, room)}`,
  );
}

function describeGraph(jobs: LaneJob[]): string {
  const nodes = jobs.map(({ spec, outcome }) => ({
    ...spec,
    label: `${jobName(spec.id)} ${oneLine(spec.title, 40)}, ${outcome?.status ?? 'to do'}`,
  }));
  return jobs.length > largestGraph ? '' : fenced(mermaid(nodes), 'mermaid');
}

/** A pull request closes only what has landed, and is a draft until all has landed and been verified. */
export function describePullRequest(
  jobs: LaneJob[],
  { earlier, partial = false }: Delivery,
  verify = '',
): { body: string; draft: boolean } {
  const landed = jobs.filter(({ outcome }) => outcome?.status === 'landed');
  const closes = [...earlier, ...landed.flatMap(({ spec }) => spec.issue ?? [])].map(
    ({ number }) => `Closes #${number}`,
  );
  const unverified = landed.some(
    ({ outcome }) => outcome?.status === 'landed' && outcome.check.result === 'base-fails',
  );
  const several = jobs.length + earlier.length > 1;
  const room = Math.max(40, Math.floor(reportBudget / jobs.length) - 200);
  // What needs a person comes first, so that it is never what a long body loses.
  const reports = jobs
    .toSorted((a, b) => Number(needsPerson(b)) - Number(needsPerson(a)))
    .map((job) =>
      paragraphs(
        several && `### ${jobName(job.spec.id)} ${quoteModelText(oneLine(job.spec.title, 80))}`,
        describeJob(job, verify, room),
      ),
    );
  const spend = sumSpend(jobs.map((job) => job.spend));
  const cost = `**Cost:** ${describeCost(spend)} for ${count(spend.calls, 'agent call')} and ${spend.tokens} tokens.`;
  const body = several
    ? paragraphs([...new Set(closes)].join('\n'), cost, jobs.length > 0 && describeGraph(jobs), ...reports)
    : paragraphs(closes.join('\n'), ...reports, cost);
  return {
    body,
    draft: partial || unverified || landed.length + jobs.filter(isTolerated).length < jobs.length,
  };
}

function isTolerated({ spec, outcome }: LaneJob): boolean {
  return spec.tolerates?.some((status) => status === outcome?.status) ?? false;
}

function needsPerson({ outcome }: LaneJob): boolean {
  return outcome !== undefined && outcome.status !== 'landed';
}
