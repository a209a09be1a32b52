import { rm } from 'node:fs/promises';
import type { Client } from '@temporalio/client';
import { listExecutions, lookUp } from '../../activities/look-up.ts';
import { closed, type Execution, type ListedRun } from '../../activities/run-list.ts';
import { findCopied, refsHoldWork, worktreeHoldsWork } from '../../adapters/git/only-copy.ts';
import { removeWorktree, worktreeOf } from '../../adapters/git/worktree.ts';
import { logFolder } from '../../adapters/project/logs.ts';
import { runFolder } from '../../adapters/run-folder.ts';
import { discardResult, worktreesOf } from '../../adapters/team/result.ts';
import { captureWorkflowId } from '../../domain/memory/capture.ts';
import { checkpointRef } from '../../domain/run-plan.ts';
import { count } from '../../domain/text.ts';
import { watchWorkflowId } from '../../domain/watch/state.ts';
import type { StartLinks } from '../../worker/guard.ts';
import type { Selection } from './find.ts';
import { readView } from './follow.ts';
import { ignoreGone } from './history.ts';

/** Something that takes room. It can be freed, or else `kept` says why not. */
export type Litter = { what: string; paths: string[] } & ({ free: () => Promise<void> } | { kept: string });

export function folder(what: string, path: string): Litter {
  return { what, paths: [path], free: () => rm(path, { recursive: true, force: true, maxRetries: 3 }) };
}

async function erase(client: Client, executions: Execution[], links: StartLinks): Promise<void> {
  const { namespace } = client.options;
  for (const workflowExecution of executions) {
    const link = links.get(workflowExecution.runId);
    if (link) await rm(link, { force: true });
    await client.workflowService.deleteWorkflowExecution({ namespace, workflowExecution }).catch(ignoreGone);
  }
}

/** The run's own history goes last, so that a clean-up that is cut short can be done again. */
async function forget(
  { client, project, run }: Selection,
  paths: string[],
  links: StartLinks,
): Promise<void> {
  await discardResult(project, run.id);
  for (const path of paths) await rm(path, { recursive: true, force: true });
  const children = await listExecutions(client, `ParentRunId = '${run.execution.runId}'`);
  await erase(client, [...children, run.execution], links);
}

/** The old histories of the workflows that are not runs. The watch's last one says what it had seen, and stays. */
export async function oldRecords(
  client: Client,
  project: string,
  before: number,
  links: StartLinks,
): Promise<Litter[]> {
  const [watch, captures] = [watchWorkflowId(project), captureWorkflowId({ project, id: '' })];
  const ids = `WorkflowId = ${JSON.stringify(watch)} OR WorkflowId STARTS_WITH ${JSON.stringify(captures)}`;
  const found = await listExecutions(client, `(${ids}) AND ${closed('by', before)}`);
  const last = await lookUp(client, watch);
  const old = found.filter(({ runId }) => runId !== last.runId);
  const what = `${count(old.length, 'record')} of the watch and of memory capture`;
  return old.length > 0 ? [{ what, paths: [], free: () => erase(client, old, links) }] : [];
}

function whyKept({ id, kind }: ListedRun): string {
  return kind === 'team'
    ? `its result is kept until \`locus team discard ${id}\``
    : `it has work that is not on the remote, under ${checkpointRef(id)} or in a worktree`;
}

/** What an ended run has left: its worktrees, and if it is old, its history, refs and logs. */
export async function litterOf(selection: Selection, isOld: boolean, links: StartLinks): Promise<Litter[]> {
  const { project, run } = selection;
  const names = worktreesOf(run.id);
  if (names.length === 0 && !isOld) return [];
  // The list is a moment behind a deletion.
  const view = await readView(selection).catch(ignoreGone);
  if (!view) return [];
  const copied = await findCopied(project, view);
  const litter: Litter[] = [];
  for (const name of names) {
    const worktree = worktreeOf(project, name);
    const found = { what: `worktree ${name}`, paths: [worktree.root] };
    litter.push(
      (await worktreeHoldsWork(worktree, copied))
        ? { ...found, kept: `it has work that is not on the remote: ${worktree.root}` }
        : { ...found, free: () => removeWorktree(project, name) },
    );
  }
  if (!isOld) return litter;

  const found = { what: `run ${run.id}`, paths: [logFolder(run.root, run.id), runFolder(run.id)] };
  const holdsWork = litter.some((one) => 'kept' in one) || (await refsHoldWork(project, run.id, copied));
  const fate = holdsWork ? { kept: whyKept(run) } : { free: () => forget(selection, found.paths, links) };
  return [...litter, { ...found, ...fate }];
}
