import { describeCost } from '../../domain/budget.ts';
import { jobName } from '../../domain/run-plan.ts';
import type { RunView } from '../../domain/run-view.ts';
import { describeDuration, oneLine, paragraphs } from '../../domain/text.ts';
import { timelineOf, type TimelineRow } from '../../domain/timeline.ts';
import { describeSpend, describeTokens } from './figures.ts';
import { describeWorker } from './job.ts';
import { describeOutcome } from './outcome.ts';
import { table } from './table.ts';

const barWidth = 40;

function jobTable({ jobs }: RunView): string {
  return table([
    ['JOB', 'STATUS', 'AGENT', 'CALLS', 'TOKENS', 'COST', 'TITLE'],
    ...jobs.map((job) => [
      jobName(job.id),
      job.status,
      describeWorker(job),
      String(job.spend.calls),
      describeTokens(job.spend.tokens),
      describeCost(job.spend),
      oneLine(job.title, 80),
    ]),
  ]);
}

function bar({ spans, critical }: TimelineRow): string {
  const covers = (cell: number): boolean =>
    spans.some(({ from, to }) => from * barWidth <= cell + 1 && to * barWidth >= cell);
  return Array.from({ length: barWidth }, (_, cell) => (covers(cell) ? (critical ? '█' : '░') : '·')).join(
    '',
  );
}

function timeline(view: RunView, now: number): string {
  const rows = timelineOf(view, now).map((row) => [
    jobName(row.job),
    bar(row),
    describeDuration(row.durationMs),
    row.critical ? '*' : '',
  ]);
  return `Timeline (* is the critical path)\n${table(rows)}`;
}

export function describeRequest(request: string): string {
  return `Request: ${request.trim().replaceAll('\n', '\n  ')}`;
}

/** A run at a glance: what was asked, what each job did and when, and where it stands. */
export function describeRun(view: RunView, now = Date.now()): string {
  const { id, title, kind, status, phase, startedAt, endedAt, spend, budget, request, jobs } = view;
  const facts = [
    kind,
    status,
    endedAt === undefined && phase,
    describeDuration((endedAt ?? now) - startedAt),
  ];
  return paragraphs(
    [
      `Run ${id}: ${oneLine(title)}`,
      `${facts.filter(Boolean).join(' · ')} · started ${new Date(startedAt).toLocaleString()}`,
      describeSpend(spend, budget),
    ].join('\n'),
    request && describeRequest(request),
    jobs.length > 0 && jobTable(view),
    jobs.length > 0 && timeline(view, now),
    describeOutcome(view),
  );
}
