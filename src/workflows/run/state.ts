import { CancellationScope, type ChildWorkflowHandle, type Workflow } from '@temporalio/workflow';
import { noSpend, type Spend, sumSpend } from '../../domain/budget.ts';
import type { EventBody } from '../../domain/events.ts';
import type { JobOutcome } from '../../domain/job.ts';
import type { MergeQueue, Verdict } from '../../domain/merge-queue.ts';
import type { JobSpec, Lane, RunContext, RunStart } from '../../domain/run-plan.ts';
import { toRow } from '../../domain/run-row.ts';
import { emptyView, reduce, type RunView } from '../../domain/run-view.ts';
import type { Standing } from '../../domain/scheduler.ts';
import { openJournal } from '../journal.ts';
import { showInUi } from './ui.ts';

/** A job's open child workflow. */
export interface Attempt {
  child: Promise<ChildWorkflowHandle<Workflow>>;
  slot: number;
  spend: Spend;
  /** The sequence numbers of the last message in each direction. */
  heard: number;
  sent: number;
  /** Whether it awaits a reply, and so does nothing. */
  parked: boolean;
  /** Whether it only waits for the jobs before it in plan order, and so needs no slot. */
  early: boolean;
  /** Whether the run has a newer snapshot or task than the job. */
  outdated: boolean;
  stopping: boolean;
  /** The base of the change that it has in the queue, and the queue's answer. */
  base?: string;
  verdict?: Verdict;
}

export interface JobRecord {
  spec: JobSpec;
  standing: Standing;
  attempts: number;
  /** What its ended attempts spent. */
  spend: Spend;
  guidance: string;
  attempt?: Attempt;
  outcome?: JobOutcome;
  worktree?: string;
  /** What to do with it as soon as its attempt has stopped. */
  next?: () => void;
  skipped?: boolean;
}

export interface LaneRecord {
  spec: Lane;
  queue: MergeQueue;
  /** The jobs that have landed, in order. */
  landed: { job: string; commit: string }[];
  /** Commits that have passed verify. */
  green: Set<string>;
  /** Landed jobs whose commits are on the remote. */
  delivered: Set<string>;
  partial?: boolean;
  deliver: () => void;
}

export interface Hold {
  until: number;
  why: string;
}

export interface Run {
  /** Its context is without the instructions: history keeps a copy for each of the run's own activities. */
  start: RunStart;
  instructions: string;
  /** Folded from the run's own events; those of its jobs are in their histories. */
  view: RunView;
  jobs: Map<string, JobRecord>;
  lanes: Map<string, LaneRecord>;
  worktrees: { made: number; free: string[] };
  /** Providers that nobody may call for a time. */
  holds: Map<string, Hold>;
  pause?: { reason: string; byUser: boolean };
  approval?: { check: (proposal: unknown) => unknown; approved: boolean };
  resumes: number;
  /** Cancelled when the run is stopped. */
  scope: CancellationScope;
  /** Background tasks under way, and steps that wait for a resume. */
  busy: number;
  blocked: number;
  emit: (event: EventBody) => void;
  /** Starts what can start, and updates the status. Called after every change. */
  advance: () => void;
  /** Brings the issues' labels up to date. */
  label: () => void;
}

export function withSnapshot(start: RunStart): Pick<Run, 'start' | 'instructions'> {
  const { context } = start;
  return {
    start: { ...start, context: { ...context, instructions: '' } },
    instructions: context.instructions,
  };
}

export function contextForJob({ start, instructions }: Run): RunContext {
  return { ...start.context, instructions };
}

export function createRun(start: RunStart): Run {
  const write = openJournal(() => {
    const spend = totalSpend(run);
    showInUi(run.view, spend);
    return { row: toRow(run.start, run.view, spend) };
  });
  const run: Run = {
    ...withSnapshot(start),
    view: emptyView,
    jobs: new Map(),
    lanes: new Map(),
    worktrees: { made: 0, free: [] },
    holds: new Map(),
    resumes: 0,
    scope: new CancellationScope(),
    busy: 0,
    blocked: 0,
    emit(event) {
      run.view = reduce(run.view, write(event));
    },
    advance() {},
    label() {},
  };
  return run;
}

export function isStopped(run: Run): boolean {
  return run.scope.consideredCancelled;
}

export function jobsOf(run: Run, lane?: string): JobRecord[] {
  return [...run.jobs.values()].filter(
    (job) => !job.skipped && (lane === undefined || job.spec.lane === lane),
  );
}

export function attemptsOf(run: Run): Attempt[] {
  return [...run.jobs.values()].flatMap((job) => job.attempt ?? []);
}

export function laneOf(run: Run, { spec }: JobRecord): LaneRecord {
  const lane = run.lanes.get(spec.lane);
  if (!lane) throw new Error(`The job ${spec.id} names a lane that the run does not have: ${spec.lane}`);
  return lane;
}

export function totalSpend(run: Run): Spend {
  return sumSpend([...run.jobs.values()].flatMap((job) => [job.spend, job.attempt?.spend ?? noSpend]));
}

/** The first reason holds, so that one cause pauses a run once. */
export function pause(run: Run, reason: string, byUser = false): void {
  run.pause = { reason: run.pause?.reason ?? reason, byUser: byUser || (run.pause?.byUser ?? false) };
  run.advance();
}
