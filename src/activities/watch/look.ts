import { Context } from '@temporalio/activity';
import type { Client } from '@temporalio/client';
import { shortHash } from '../../adapters/hash.ts';
import type { Project } from '../../adapters/project/project.ts';
import { readEnvironment } from '../../adapters/run-folder.ts';
import { runWorkflowId } from '../../domain/run-plan.ts';
import { callsToday, type WatchRun, watchRunPrefix } from '../../domain/watch/bounds.ts';
import type { Survey, Watch } from '../../domain/watch/state.ts';
import { type ListedRun, listOpenRuns, listRuns } from '../run-list.ts';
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

export async function listWatchRuns(client: Client, project: string): Promise<(WatchRun & ListedRun)[]> {
  const filter = `WorkflowId STARTS_WITH ${JSON.stringify(runWorkflowId(project, watchRunPrefix()))}`;
  const runs = await listRuns(client, project, { filter });
  return runs.map((run) => ({ ...run, name: run.execution.workflowId.slice(runWorkflowId(project).length) }));
}

/** All that work can wait for. Reading it asks nothing of GitHub. */
export async function readCircumstances({ client, watch }: Look, { openIssues }: Survey): Promise<string> {
  const { project } = watch.context;
  const [open, own] = await Promise.all([listOpenRuns(client, project), listWatchRuns(client, project)]);
  const states = [open, own].map((runs) => runs.map(({ id, status }) => `${id} ${status}`));
  return shortHash([states, callsToday(own, Date.now()), openIssues]);
}
