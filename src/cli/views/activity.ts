import { describeRoute } from '../../domain/agent.ts';
import type { RunEvent } from '../../domain/events.ts';
import { jobName } from '../../domain/run-plan.ts';
import { emptyView, reduce } from '../../domain/run-view.ts';
import { paragraphs } from '../../domain/text.ts';
import { clockTime } from './figures.ts';
import { describeAgentEvent } from './log.ts';
import { describeEvent } from './event.ts';

/** One thing that happened in a run, with who had the job at the time. */
export interface Activity {
  at: number;
  /** The event's type; for a note its tag, such as `fallback`; within a call the agent's, such as `reasoning`. */
  event: string;
  text: string;
  job?: string;
  member?: string;
  model?: string;
}

function told(event: RunEvent): Pick<Activity, 'event' | 'text'>[] {
  const line = describeEvent(event);
  if (!line) return [];
  const text = paragraphs(
    line,
    event.type === 'job-ended' && event.summary,
    event.type === 'check' && 'fault' in event.check && event.check.fault.output,
  );
  const digest = event.type === 'call' ? event.result.digest : [];
  return [
    ...digest.map((action) => ({ event: action.type, text: describeAgentEvent(action) })),
    { event: event.type === 'note' ? event.tag : event.type, text },
  ];
}

export function activityOf(events: RunEvent[]): Activity[] {
  let view = emptyView;
  return events.flatMap((event) => {
    view = reduce(view, event);
    const job = 'job' in event ? view.jobs.find(({ id }) => id === event.job) : undefined;
    const model = job && describeRoute(job.route, job.model);
    return told(event).map((what) => ({ at: event.at, ...what, job: job?.id, member: job?.member, model }));
  });
}

/** Those that hold every word, in any case. */
export function searchActivity(activity: Activity[], query = ''): Activity[] {
  const words = query.toLowerCase().split(/\s+/);
  return activity.filter(({ event, text, job, member, model }) => {
    const all = [event, text, job && jobName(job), member, model].join(' ').toLowerCase();
    return words.every((word) => all.includes(word));
  });
}

export function describeActivity({ at, event, text, job, member }: Activity): string {
  const who = [job && jobName(job), member].filter(Boolean).join(' ');
  const words = text.trimEnd().replaceAll(/\n+/g, '\n    ');
  return [clockTime(at), event.padEnd(12), who, words].filter(Boolean).join('  ');
}

/** An event as it is stored. */
export function describeRawEvent({ at, type, ...fields }: RunEvent): string {
  return `${new Date(at).toISOString()}  ${type}  ${JSON.stringify(fields)}`;
}
