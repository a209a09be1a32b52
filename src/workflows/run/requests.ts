import { condition } from '@temporalio/workflow';
import { budgetReached, budgetUse } from '../../domain/budget.ts';
import {
  type JobMessage,
  jobMessageSchema,
  type Reply,
  type Request,
  type RunMessage,
} from '../../domain/messages.ts';
import { promptBudget } from '../../domain/prompt.ts';
import { keepStart, paragraphs } from '../../domain/text.ts';
import { runToJob } from '../messages.ts';
import { moveQueue, recordCheck } from './queue.ts';
import {
  type Attempt,
  contextForJob,
  type Hold,
  type JobRecord,
  jobsOf,
  laneOf,
  pause,
  type Run,
  totalSpend,
} from './state.ts';

type RequestOf<Type> = Extract<Request, { type: Type }>;

interface Asker {
  run: Run;
  job: JobRecord;
  attempt: Attempt;
  /** Waits for a condition, or for the job to be stopped. */
  until: (met: () => boolean) => Promise<void>;
}

/** With no reply, this interrupts the job's step. */
export async function send(attempt: Attempt, reply?: Reply): Promise<void> {
  const sequence = ++attempt.sent;
  try {
    const child = await attempt.child;
    await child.signal(runToJob, {
      execution: child.firstExecutionRunId,
      sequence,
      reply,
    } satisfies RunMessage);
  } catch {
    // The job has ended meanwhile, and its outcome is on the way.
  }
}

function takeNews({ run, job, attempt }: Asker): Reply {
  if (!attempt.outdated || attempt.stopping) return {};
  const news = { run: contextForJob(run), job: job.spec, guidance: job.guidance };
  attempt.outdated = false;
  job.guidance = '';
  return { news };
}

async function proceed(asker: Asker, { blocked }: RequestOf<'proceed'>): Promise<Reply> {
  const { run, job, attempt, until } = asker;
  // A resume that the job has not heard of may have mended the fault already.
  if (blocked && !attempt.outdated && !attempt.stopping) pause(run, blocked);
  if (run.pause) run.emit({ type: 'step', job: job.spec.id, step: 'wait', detail: 'The run is paused.' });
  await until(() => !run.pause);
  return takeNews(asker);
}

function providerOf(run: Run, { spec }: JobRecord): string {
  return (spec.route ?? run.start.context.route).provider;
}

function holdOn(run: Run, job: JobRecord): Hold | undefined {
  const hold = run.holds.get(providerOf(run, job));
  return hold && hold.until > Date.now() ? hold : undefined;
}

function overBudget(run: Run): string | undefined {
  return budgetReached(run.start.context.settings.budget, budgetUse(totalSpend(run)));
}

/** Allows a call if nothing stands in its way. It counts at once, so jobs that ask together cannot pass the budget together. */
export function permit(run: Run, job: JobRecord, attempt: Pick<Attempt, 'spend'>): boolean {
  if (run.pause ?? overBudget(run) ?? holdOn(run, job)) return false;
  attempt.spend = { ...attempt.spend, calls: attempt.spend.calls + 1 };
  return true;
}

/** A job that was slow to start asks for a call that is counted already. The budget that it filled must not stop it. */
function holdsPermit(run: Run, job: JobRecord, attempt: Attempt, { request, spend }: JobMessage): boolean {
  const isCounted = request.type === 'call' && !request.hold && attempt.spend.calls > spend.calls;
  const isBudgetPause = run.pause?.byUser === false && run.pause.reason === overBudget(run);
  return isCounted && isBudgetPause && !attempt.stopping && !attempt.outdated && !holdOn(run, job);
}

async function permitCall(asker: Asker, request: RequestOf<'call'>): Promise<Reply> {
  const { run, job, attempt, until } = asker;
  if (request.hold) run.holds.set(providerOf(run, job), request.hold);
  while (!attempt.stopping && !permit(run, job, attempt)) {
    const reached = overBudget(run);
    if (reached) pause(run, reached);
    const hold = run.pause ? undefined : holdOn(run, job);
    const detail = hold?.why ?? 'The run is paused.';
    run.emit({ type: 'step', job: job.spec.id, step: 'wait', detail, until: hold?.until });
    const lifted = (): boolean => attempt.stopping || holdOn(run, job) !== hold;
    if (hold)
      await condition(lifted, hold.until - Date.now(), { summary: `Wait for ${providerOf(run, job)}` });
    else await until(() => !run.pause);
  }
  return takeNews(asker);
}

async function awaitPlanOrder({ run, job, attempt, until }: Asker): Promise<void> {
  const lane = laneOf(run, job);
  const writers = jobsOf(run, lane.spec.id).filter(({ spec }) => spec.access === 'write');
  const before = writers.slice(0, writers.indexOf(job));
  attempt.early = true;
  run.advance();
  await until(() => before.every(({ standing }) => standing === 'finished'));
  attempt.early = false;
}

async function join(asker: Asker, { base, commit, passed }: RequestOf<'join'>): Promise<Reply> {
  const { run, job, attempt, until } = asker;
  const { id } = job.spec;
  const lane = laneOf(run, job);
  if (lane.spec.ordered) await awaitPlanOrder(asker);
  attempt.base = base;
  attempt.verdict = undefined;
  moveQueue(run, job, { type: 'join', job: id });
  const place = (): string | undefined => lane.queue.entries.find((entry) => entry.job === id)?.onto;
  await until(() => place() !== undefined || attempt.verdict !== undefined);
  const onto = place() ?? lane.queue.head;
  if (onto === base && passed)
    return judge(asker, { type: 'checked', candidate: commit, passed, green: false });
  if (onto === base) moveQueue(run, job, { type: 'replayed', job: id, candidate: commit });
  return { onto, green: lane.green.has(onto), first: lane.queue.entries[0]?.job === id };
}

async function judge({ run, job, attempt, until }: Asker, checked: RequestOf<'checked'>): Promise<Reply> {
  const lane = laneOf(run, job);
  recordCheck(run, job, checked);
  await until(() => attempt.verdict !== undefined);
  if (attempt.verdict !== 'rejected') return { verdict: attempt.verdict };
  const since = lane.landed.slice(lane.landed.findIndex(({ commit }) => commit === attempt.base) + 1);
  const tasks = since.map((other) => keepStart(run.jobs.get(other.job)?.spec.task ?? '', 8000));
  return { verdict: 'rejected', others: keepStart(paragraphs(...tasks.toReversed()), promptBudget.evidence) };
}

function answer(asker: Asker, request: Exclude<Request, { type: 'replayed' }>): Promise<Reply> {
  switch (request.type) {
    case 'proceed':
      return proceed(asker, request);
    case 'call':
      return permitCall(asker, request);
    case 'join':
      return join(asker, request);
    case 'checked':
      return judge(asker, request);
  }
}

/** Handles a message from one of the run's jobs. */
export async function hearJob(run: Run, message: unknown): Promise<void> {
  const { data } = jobMessageSchema.safeParse(message);
  const job = data && run.jobs.get(data.job);
  const attempt = job?.attempt;
  if (!data || !job || !attempt) return;
  const child = await attempt.child.catch(() => undefined);
  if (data.execution !== child?.firstExecutionRunId || data.sequence <= attempt.heard) return;
  const { request } = data;
  attempt.heard = data.sequence;
  if (holdsPermit(run, job, attempt, data)) return send(attempt, {});
  attempt.spend = data.spend;
  if (request.type === 'replayed') return moveQueue(run, job, { ...request, job: data.job });

  attempt.parked = true;
  const until = (met: () => boolean): Promise<void> => condition(() => attempt.stopping || met());
  const replying = answer({ run, job, attempt, until }, request);
  run.advance();
  const reply = await replying;
  attempt.parked = false;
  // A commit that has landed cannot be stopped any more.
  if (attempt.verdict === 'landed') return send(attempt, { verdict: 'landed' });
  if (attempt.stopping) moveQueue(run, job, { type: 'leave', job: data.job });
  await send(attempt, attempt.stopping ? { stop: true } : reply);
}
