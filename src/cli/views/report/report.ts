import { describeCost } from '../../../domain/budget.ts';
import type { RunEvent } from '../../../domain/events.ts';
import type { Output } from '../../../domain/outputs.ts';
import { jobName } from '../../../domain/run-plan.ts';
import { summarizeRun } from '../../../domain/run-summary.ts';
import { foldEvents, type RunView } from '../../../domain/run-view.ts';
import { describeDuration } from '../../../domain/text.ts';
import { timelineOf } from '../../../domain/timeline.ts';
import { activityOf } from '../activity.ts';
import { clockTime, describeSpend, describeTokens } from '../figures.ts';
import { describeWorker } from '../job.ts';
import { describeOrigin } from '../outputs.ts';
import { drawGraph } from './graph.ts';
import { type Html, htmlTable, markup } from './html.ts';
import { style } from './style.ts';

export interface Report {
  events: RunEvent[];
  outputs: Output[];
  patches: { lane: string; patch: string }[];
}

function timeline(view: RunView): Html {
  const percent = (fraction: number): string => `${(fraction * 100).toFixed(2)}%`;
  const rows = timelineOf(view, Date.now()).map(({ job, critical, durationMs, spans }) => {
    const bars = spans.map(
      ({ from, to }) => markup`<rect x="${percent(from)}" width="${percent(to - from)}" height="14"/>`,
    );
    return [
      `${jobName(job)}${critical ? ' *' : ''}`,
      describeDuration(durationMs),
      markup`<svg class="bar ${critical && 'critical'}" width="100%" height="14">${bars}</svg>`,
    ];
  });
  return htmlTable(['Job', 'Time', '* is the critical path'], rows);
}

function cost({ jobs }: RunView): Html {
  const rows = jobs.map((job) => [
    jobName(job.id),
    describeWorker(job),
    job.spend.calls,
    describeTokens(job.spend.tokens),
    describeCost(job.spend),
    job.title,
  ]);
  return htmlTable(['Job', 'Agent', 'Calls', 'Tokens', 'Cost', 'Title'], rows);
}

function activity(events: RunEvent[]): Html {
  const rows = activityOf(events).map(({ at, job, event, text }) => {
    const [first, ...rest] = text.trim().split('\n');
    const words =
      rest.length > 0
        ? markup`<details><summary>${first}</summary><pre>${rest.join('\n')}</pre></details>`
        : markup`<pre>${first}</pre>`;
    return [clockTime(at), job && jobName(job), event, words];
  });
  return htmlTable(['Time', 'Job', 'Event', ''], rows);
}

function diff({ lane, patch }: Report['patches'][number]): Html {
  const lines = patch.split('\n').map((line) => {
    if (line.startsWith('+')) return markup`<ins>${line}</ins>\n`;
    return line.startsWith('-') ? markup`<del>${line}</del>\n` : `${line}\n`;
  });
  return markup`<details open><summary>${lane}</summary><pre>${lines}</pre></details>`;
}

/** One page that needs nothing else, and may neither run nor fetch anything. */
export function renderReport({ events, outputs, patches }: Report): string {
  const view = foldEvents(events);
  const { id, kind, title, status, startedAt, endedAt = Date.now(), request, answer } = view;
  const files = outputs.map((output) => [output.change, describeOrigin(output), output.path]);
  return markup`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Run ${id}: ${title}</title>${style}
<h1>${title}</h1>
<p>Run ${id} · ${kind} · ${status} · ${new Date(startedAt).toString()} · ${describeDuration(endedAt - startedAt)}</p>
${request && markup`<h2>Request</h2><pre>${request}</pre>`}
<h2>Result</h2><pre>${answer ?? (summarizeRun(view) || 'The run has not ended.')}</pre>
<h2>Graph</h2>${drawGraph(view.jobs)}
<h2>Timeline</h2>${timeline(view)}
<h2>Cost</h2><p>${describeSpend(view.spend, view.budget)}</p>${cost(view)}
<h2>Outputs</h2>${htmlTable(['Change', 'From', 'File'], files)}
<h2>Activity</h2>${activity(events)}
<h2>Diff</h2>${patches.length > 0 ? patches.map(diff) : markup`<p>Nothing has landed.</p>`}
</html>
`.markup;
}
