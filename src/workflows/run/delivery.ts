import { condition } from '@temporalio/workflow';
import { describePullRequest, type LaneJob } from '../../domain/pull-request-text.ts';
import type { Delivery, Graph } from '../../domain/run-plan.ts';
import { act, type Activities } from '../activities.ts';
import { addJob, announce, updateJobs } from './graph.ts';
import { jobsOf, type LaneRecord, type Run } from './state.ts';
import { inBackground, step } from './steps.ts';

type SavedPullRequest = Awaited<ReturnType<Activities['savePullRequest']>>;

/** Adds jobs to a run, with the lanes that it does not have yet. They start as soon as they can. */
export function addGraph(run: Run, graph: Graph): void {
  const lanes = graph.lanes.filter(({ id }) => !run.lanes.has(id));
  for (const spec of lanes) {
    const lane: LaneRecord = {
      spec,
      queue: { head: spec.head, entries: [] },
      landed: [],
      green: new Set(),
      delivered: new Set(),
      deliver() {},
    };
    if (spec.delivery) lane.deliver = deliverer(run, lane, spec.delivery);
    run.lanes.set(spec.id, lane);
  }
  for (const { id, delivery } of graph.lanes)
    Object.assign(run.lanes.get(id) ?? {}, { partial: delivery?.partial });
  announce(run, updateJobs(run, graph.jobs), lanes);
  run.advance();
}

/** Someone else has pushed to the branch. Their commits come in through the queue, like any other work. */
function mergeTheirs(run: Run, lane: LaneRecord, { branch }: Delivery, tip: string): void {
  const id = `merge-${tip.slice(0, 8)}`;
  if (run.jobs.has(id)) return;
  const title = `Merge the commits pushed to ${branch}`;
  const task = `${title} with the work that has landed there since. Keep the purpose of both.`;
  const { spec } = addJob(run, {
    id,
    title,
    task,
    lane: lane.spec.id,
    dependsOn: [],
    access: 'write',
    memory: '',
    merge: tip,
  });
  announce(run, [spec]);
  run.advance();
}

function laneJobs(run: Run, lane: LaneRecord, unpushed: LaneRecord['landed']): LaneJob[] {
  const isPushed = (id: string): boolean => !unpushed.some(({ job }) => job === id);
  return jobsOf(run, lane.spec.id).map(({ spec, standing, outcome, spend }) => ({
    spec,
    spend,
    outcome: (standing === 'finished' || standing === 'stuck') && isPushed(spec.id) ? outcome : undefined,
  }));
}

/** Keeps the remote branch and its pull request in step with what has landed, while the jobs go on. */
function deliverer(run: Run, lane: LaneRecord, delivery: Delivery): () => void {
  const { id } = lane.spec;
  let pushed = lane.spec.head;
  let { replaces } = delivery;
  let saved: string | undefined;
  let known: SavedPullRequest | undefined;

  async function push(head: string): Promise<boolean> {
    const { branch } = delivery;
    const next = delivery.pullRequest !== undefined && (known ? 'update' : 'open');
    const tip = await step(run, () =>
      act(`Push ${branch}`).pushBranch(run.start.context, { branch, head, replaces }, next),
    );
    replaces = undefined;
    if (tip !== head) {
      mergeTheirs(run, lane, delivery, tip);
      return false;
    }
    pushed = head;
    run.emit({ type: 'pushed', lane: id, head });
    return true;
  }

  async function deliver(): Promise<void> {
    const { head } = lane.queue;
    const landings = lane.landed.length;
    const isNew = head !== pushed;
    if (isNew && !(await push(head))) return;
    // The push may have begun before its last job had reported.
    const reporting = jobsOf(run, id).filter(({ attempt }) => attempt?.verdict === 'landed');
    await condition(() => reporting.every(({ attempt }) => attempt?.verdict !== 'landed'));
    const jobs = laneJobs(run, lane, lane.landed.slice(landings));
    for (const { spec, outcome } of jobs) if (outcome?.status === 'landed') lane.delivered.add(spec.id);
    run.label();
    if (!delivery.pullRequest || lane.delivered.size + delivery.earlier.length === 0) return;

    const text = describePullRequest(
      jobs,
      { ...delivery, partial: lane.partial },
      run.start.context.settings.commands.verify,
    );
    const before = known;
    const stamp = JSON.stringify([head, text, run.resumes]);
    if (stamp === saved) return;
    const content = { ...delivery.pullRequest, ...text, head: delivery.branch, retried: run.resumes > 0 };
    const save = (existing?: SavedPullRequest): Promise<SavedPullRequest> =>
      step(run, () =>
        act('Save the pull request').savePullRequest(run.start.context, { ...content, known: existing }),
      );
    known = await save(known);
    // Someone merged it in mid-run, so what has landed since needs a new one.
    if (known.state === 'merged' && isNew) known = await save();
    saved = stamp;
    const { number, url, draft } = known;
    if (number !== before?.number || draft !== before.draft)
      run.emit({ type: 'pull-request', lane: id, number, url, draft });
  }

  return inBackground(run, () => run.scope.run(deliver));
}
