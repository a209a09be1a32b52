import { type Budget, noSpend, type Spend, sumSpend } from './budget.ts';
import type { EventOf, JobStatus, PlannedJob, RunEvent, RunStatus } from './events.ts';
import type { Check } from './job.ts';

export interface JobView extends PlannedJob {
  status: JobStatus;
  attempts: number;
  spend: Spend;
  calls: EventOf<'call'>[];
  /** The model that answered its last call. */
  model?: string;
  subagents: number;
  /** When each of its attempts ran. */
  spans: { from: number; to?: number }[];
  startedAt?: number;
  endedAt?: number;
  step?: EventOf<'step'>;
  /** Its latest commit. */
  checkpoint?: EventOf<'checkpoint'> & { landed?: boolean };
  check?: Check;
  summary?: string;
  reason?: string;
  path?: string;
}

export interface LaneView {
  id: string;
  base: string;
  /** Its head when the run began. */
  start: string;
  branch?: string;
  head?: string;
  pushed?: string;
  pullRequest?: { number: number; url: string; draft: boolean };
}

/** A run as every screen and `--json` shows it. */
export interface RunView {
  id: string;
  kind: string;
  title: string;
  request?: string;
  status: RunStatus;
  /** Why the run waits. */
  reason?: string;
  phase?: string;
  phases: string[];
  proposal?: unknown;
  budget: Budget;
  spend: Spend;
  jobs: JobView[];
  lanes: LaneView[];
  startedAt: number;
  endedAt?: number;
  answer?: string;
}

export const emptyView: RunView = {
  id: '',
  kind: '',
  title: '',
  status: 'running',
  phases: [],
  budget: {},
  spend: noSpend,
  jobs: [],
  lanes: [],
  startedAt: 0,
};

function upsert<Item extends { id: string }, Update extends { id: string }>(
  items: Item[],
  updates: Update[],
  create: (update: Update) => Item,
): Item[] {
  const byId = new Map(items.map((item) => [item.id, item]));
  for (const update of updates)
    byId.set(update.id, { ...(byId.get(update.id) ?? create(update)), ...update });
  return [...byId.values()];
}

function newJob(job: PlannedJob): JobView {
  return { ...job, status: 'waiting', attempts: 0, spend: noSpend, calls: [], subagents: 0, spans: [] };
}

function changeJob(view: RunView, id: string, change: (job: JobView) => Partial<JobView>): RunView {
  return { ...view, jobs: view.jobs.map((job) => (job.id === id ? { ...job, ...change(job) } : job)) };
}

function changeLane(view: RunView, id: string, change: Partial<LaneView>): RunView {
  return { ...view, lanes: view.lanes.map((lane) => (lane.id === id ? { ...lane, ...change } : lane)) };
}

/** The one reducer: a view is its run's events, folded. */
export function reduce(view: RunView, event: RunEvent): RunView {
  switch (event.type) {
    case 'run-started': {
      const { id, kind, title, request, budget, at } = event;
      return { ...emptyView, id, kind, title, request, budget, startedAt: at };
    }
    case 'phase':
      return { ...view, phase: event.name, phases: event.phases };
    case 'planned':
      return {
        ...view,
        jobs: upsert(view.jobs, event.jobs, newJob),
        lanes: upsert(view.lanes, event.lanes, (lane) => lane),
      };
    case 'budget':
      return { ...view, budget: event.budget };
    case 'proposal':
      return { ...view, proposal: event.proposal };
    case 'status':
      return { ...view, status: event.status, reason: event.reason };
    case 'run-ended':
      return { ...view, status: event.status, reason: undefined, answer: event.answer, endedAt: event.at };
    case 'lane-moved':
      return changeLane(view, event.lane, { head: event.head });
    case 'pushed':
      return changeLane(view, event.lane, { pushed: event.head });
    case 'pull-request': {
      const { number, url, draft } = event;
      return changeLane(view, event.lane, { pullRequest: { number, url, draft } });
    }
    case 'job-started':
      return changeJob(view, event.job, (job) => ({
        status: 'running',
        spans: [...job.spans, { from: event.at }],
        attempts: event.attempt,
        startedAt: event.at,
      }));
    case 'job-ended': {
      const { status, summary, reason, path, at } = event;
      return changeJob(view, event.job, (job) => ({
        status,
        checkpoint:
          job.checkpoint && status === 'landed' ? { ...job.checkpoint, landed: true } : job.checkpoint,
        spans: job.spans.map((span) => ({ to: at, ...span })),
        summary,
        reason,
        path,
        endedAt: at,
        step: undefined,
      }));
    }
    case 'job-reset':
      return changeJob(view, event.job, () => ({
        status: 'waiting',
        reason: undefined,
        endedAt: undefined,
        model: undefined,
      }));
    case 'step':
      // The run and the job both tell of steps, and their histories are not read in step.
      return changeJob(view, event.job, ({ step }) => ({ step: step && step.at > event.at ? step : event }));
    case 'call':
      return changeJob({ ...view, spend: sumSpend([view.spend, event.spend]) }, event.job, (job) => ({
        calls: [...job.calls, event],
        model: event.result.model,
        subagents: job.subagents + event.result.subagents,
        spend: sumSpend([job.spend, event.spend]),
      }));
    case 'checkpoint':
      return changeJob(view, event.job, () => ({ checkpoint: event }));
    case 'check':
      return changeJob(view, event.job, () => ({ check: event.check }));
    case 'note':
      return view;
  }
}

export function foldEvents(events: RunEvent[]): RunView {
  return events.reduce(reduce, emptyView);
}

export function hasSucceeded({ status }: { status: JobStatus }): boolean {
  return status === 'landed' || status === 'answered';
}

/** Whether a job ended in a way that a person has to look at. */
export function isUnfinished({ status }: { status: JobStatus }): boolean {
  return status === 'failed' || status === 'stopped' || status === 'no-changes';
}
