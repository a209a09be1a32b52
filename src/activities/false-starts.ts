// A run's environment is saved before the run starts. A starter that is killed between the two must not leave it there.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { type Client, WorkflowNotFoundError } from '@temporalio/client';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { homeFolder } from '../adapters/home.ts';
import { findProcess } from '../adapters/process/identity.ts';
import { removeRunFolder, runFolder, runsWithFolders } from '../adapters/run-folder.ts';
import { runRowSchema } from '../domain/run-row.ts';

const noteSchema = z.object({ pid: z.int(), workflowId: z.string() });
const noteOf = (runId: string): string => runFolder(runId, 'starting');

export function beginStart(runId: string, workflowId: string): void {
  homeFolder('private', 'runs', runId);
  writeFileAtomic.sync(noteOf(runId), JSON.stringify({ pid: process.pid, workflowId }), { fsync: false });
}

export function endStart(runId: string): void {
  rmSync(noteOf(runId), { force: true });
}

async function sweep(client: Client, runId: string): Promise<void> {
  const { pid, workflowId } = noteSchema.parse(JSON.parse(readFileSync(noteOf(runId), 'utf8')));
  if (findProcess(pid)) return;
  try {
    const { memo } = await client.workflow.getHandle(workflowId).describe();
    if (runRowSchema.safeParse(memo?.row).data?.id === runId) return endStart(runId);
  } catch (error) {
    if (!(error instanceof WorkflowNotFoundError)) throw error;
  }
  await removeRunFolder(runId);
}

/** What cannot be judged now is left for the next start. */
export async function sweepFalseStarts(client: Client): Promise<void> {
  const unsure = runsWithFolders().filter((runId) => existsSync(noteOf(runId)));
  await Promise.allSettled(unsure.map((runId) => sweep(client, runId)));
}
