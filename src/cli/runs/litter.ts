import { rm } from 'node:fs/promises';
import type { ListedRun } from '../../activities/run-list.ts';
import { findCopied, refsHoldWork, worktreeHoldsWork } from '../../adapters/git/only-copy.ts';
import { removeWorktree, worktreeOf } from '../../adapters/git/worktree.ts';
import { logFolder } from '../../adapters/project/logs.ts';
import { runFolder } from '../../adapters/run-folder.ts';
import { discardResult, worktreesOf } from '../../adapters/team/result.ts';
import { checkpointRef } from '../../domain/run-plan.ts';
import type { Selection } from './find.ts';
import { readView } from './follow.ts';
import { ignoreGone } from './history.ts';

/** Something that takes room. It can be freed, or else `kept` says why not. */
export type Litter = { what: string; paths: string[] } & ({ free: () => Promise<void> } | { kept: string });

export function folder(what: string, path: string): Litter {
  return { what, paths: [path], free: () => rm(path, { recursive: true, force: true, maxRetries: 3 }) };
}

/** The run's own history goes last, so that a clean-up that is cut short can be done again. */
async function forget({ client, project, run }: Selection, paths: string[]): Promise<void> {
  const { namespace } = client.options;
  await discardResult(project, run.id);
  for (const path of paths) await rm(path, { recursive: true, force: true });
  const executions = [];
  for await (const { workflowId, runId } of client.workflow.list({
    query: `ParentRunId = '${run.execution.runId}'`,
  }))
    executions.push({ workflowId, runId });
  for (const workflowExecution of [...executions, run.execution])
    await client.workflowService.deleteWorkflowExecution({ namespace, workflowExecution }).catch(ignoreGone);
}

function whyKept({ id, kind }: ListedRun): string {
  return kind === 'team'
    ? `its result is kept until \`locus team discard ${id}\``
    : `it has work that is not on the remote, under ${checkpointRef(id)} or in a worktree`;
}

/** What an ended run has left: its worktrees, and if it is old, its history, refs and logs. */
export async function litterOf(selection: Selection, isOld: boolean): Promise<Litter[]> {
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
  const fate = holdsWork ? { kept: whyKept(run) } : { free: () => forget(selection, found.paths) };
  return [...litter, { ...found, ...fate }];
}
