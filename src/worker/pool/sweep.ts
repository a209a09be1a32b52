// A worker may be cut off, or not running, when a job moves or a run ends. So nobody tells it: it asks.
import type { Client } from '@temporalio/client';
import { lookUp } from '../../activities/look-up.ts';
import { hasProcesses, stopProcesses } from '../../adapters/job/workplace.ts';
import { removeShared } from '../../adapters/pool/checkpoints.ts';
import { readClaims } from '../../adapters/pool/claims.ts';
import type { Clone } from '../../adapters/pool/clone.ts';
import type { Host } from '../../adapters/pool/host.ts';
import { removeRunFolder, runsWithFolders } from '../../adapters/run-folder.ts';
import { discardResult } from '../../adapters/team/result.ts';
import type { Claim } from '../../domain/pool.ts';
import { type RunRow, runRowSchema } from '../../domain/run-row.ts';

async function tidy({ turns }: Host, clone: Clone, id: string, isDone: boolean): Promise<void> {
  for (const [worktree, turn] of turns) {
    if (!worktree.startsWith(`${id}-`)) continue;
    // A step that is still under way may yet push a checkpoint.
    if (turn.isLocked()) return;
    turns.delete(worktree);
  }
  await removeShared(clone, 'origin', id);
  // The work of a run that was stopped stays, as it does on the embedded engine.
  if (isDone) await discardResult(clone, id);
  await removeRunFolder(id);
}

async function lookUpRun(
  client: Client,
  { run }: Claim,
): Promise<{ open: boolean; status?: RunRow['status'] }> {
  const { open, memo } = await lookUp(client, run.workflowId, run.runId);
  return { open, status: runRowSchema.safeParse(memo?.row).data?.status };
}

async function sweepRun(host: Host, client: Client, id: string): Promise<void> {
  const claims = readClaims(id);
  const [first] = claims.values();
  const clone = first && host.clones.get(first.project);
  if (!clone) return;
  const run = await lookUpRun(client, first);
  for (const [jobId, { jobWorkflowId }] of claims) {
    const site = { run: { id }, job: { id: jobId } };
    if (!hasProcesses(site)) continue;
    const job = await lookUp(client, jobWorkflowId);
    if (!run.open || !job.open || job.memo?.host !== host.name) await stopProcesses(site);
  }
  if (!run.open) await tidy(host, clone, id, run.status === 'done');
}

/** Stops the agents of jobs that have moved to another worker, and tidies up after runs that have ended. */
export async function sweep(host: Host, client: Client): Promise<void> {
  // What fails now, for want of a connection, is tried again.
  await Promise.allSettled(runsWithFolders().map((id) => sweepRun(host, client, id)));
}

async function isUnderWay(client: Client, id: string): Promise<boolean> {
  const [first] = readClaims(id).values();
  if (!first) return false;
  const { open, status } = await lookUpRun(client, first);
  return open && status === 'running';
}

/** Whether a run that has had a job here may be at work still. */
export async function hasRunUnderWay(client: Client): Promise<boolean> {
  const answers = await Promise.all(runsWithFolders().map((id) => isUnderWay(client, id).catch(() => true)));
  return answers.includes(true);
}
