import { Context } from '@temporalio/activity';
import type { Client } from '@temporalio/client';
import { shortHash } from '../../adapters/hash.ts';
import type { Project } from '../../adapters/project/project.ts';
import { readEnvironment } from '../../adapters/run-folder.ts';
import { runWorkflowId } from '../../domain/run-plan.ts';
import { callsToday, dayMs, type WatchRun, watchRunPrefix } from '../../domain/watch/bounds.ts';
import type { Survey, Watch } from '../../domain/watch/state.ts';
import { closed, type ListedRun, listRuns } from '../run-list.ts';
import type { Starter } from '../run-start.ts';

/** What a watch's activities work with. */
export interface Look extends Starter {
  watch: Watch;
  project: Project;
}

/** It throws after a reboot, which ends the watch. */
export function openLook(watch: Watch): Look {
  const { client, info } = Context.current();
  const env = readEnvironment(watch.context.id);
  return { watch, client, env, taskQueue: info.taskQueue, project: { ...watch.context, env } };
}

/** The runs that bounds and waits depend on. */
export interface Runs {
  /** Whoever started them. */
  open: ListedRun[];
  /** The watch's own that are open, or ended in the last day. */
  recent: (WatchRun & ListedRun)[];
}

function startsWith(project: string, name: string): string {
  return `WorkflowId STARTS_WITH ${JSON.stringify(runWorkflowId(project, name))}`;
}

function named(project: string, runs: ListedRun[]): (WatchRun & ListedRun)[] {
  return runs.map((run) => ({ ...run, name: run.execution.workflowId.slice(runWorkflowId(project).length) }));
}

export async function readRuns(client: Client, project: string): Promise<Runs> {
  const today = closed('since', Date.now() - dayMs);
  const filter = `(ExecutionStatus = 'Running' OR (${startsWith(project, watchRunPrefix())} AND ${today}))`;
  const runs = await listRuns(client, project, { filter });
  const recent = named(project, runs).filter(({ name }) => name.startsWith(watchRunPrefix()));
  return { open: runs.filter(({ open }) => open), recent };
}

/** Every run that a watch has started for an issue or a pull request. */
export async function listRunsFor({ client, watch }: Look, number: number): Promise<WatchRun[]> {
  const { project } = watch.context;
  const filter = startsWith(project, watchRunPrefix(number));
  return named(project, await listRuns(client, project, { filter }));
}

/** All that work can wait for. */
export function circumstancesOf({ open, recent }: Runs, { openIssues }: Survey): string {
  const states = [open, recent].map((runs) => runs.map(({ id, status }) => `${id} ${status}`));
  return shortHash([states, callsToday(recent, Date.now()), openIssues]);
}
