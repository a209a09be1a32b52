// A workflow that is terminated cannot tidy up, and its agents may have no worker that attends them.
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import * as z from 'zod';
import { listExecutions, readInput } from '../activities/look-up.ts';
import { closed, type Execution } from '../activities/run-list.ts';
import { stopProcesses } from '../adapters/job/workplace.ts';
import { stopProcess } from '../adapters/process/stop.ts';
import { namesIn } from '../adapters/project/files.ts';
import { removeRunFolder, runFolder, runsWithFolders } from '../adapters/run-folder.ts';
import { idSchema } from '../domain/run-plan.ts';

const restMs = 30_000;
const query = "ExecutionStatus = 'Terminated' AND WorkflowType != 'runJob'";
/** A run, a watch and a capture each own the private folder that their input names. */
const ownerSchema = z.object({ context: z.object({ id: idSchema }) });

async function tidy(client: Client, execution: Execution): Promise<void> {
  const run = ownerSchema.safeParse(await readInput(client, execution)).data?.context;
  if (!run) return;
  await Promise.all([
    ...namesIn(runFolder(run.id, 'jobs')).map((id) => stopProcesses({ run, job: { id } })),
    stopProcess(runFolder(run.id, 'capture')),
  ]);
  await removeRunFolder(run.id);
}

/** A workflow that still has a folder ended after that was made, so older ones need not be read. */
async function listSuspects(client: Client): Promise<Execution[]> {
  const births = runsWithFolders().flatMap(
    (id) => statSync(runFolder(id), { throwIfNoEntry: false })?.birthtimeMs ?? [],
  );
  if (births.length === 0) return [];
  return listExecutions(client, `${query} AND ${closed('since', Math.min(...births))}`);
}

/** Ends their processes and removes their saved environments. What fails is tried again. */
export async function sweepTerminated(client: Client): Promise<never> {
  const swept = new Set<string>();
  for (; ; await sleep(restMs)) {
    const found = await listSuspects(client).catch(() => []);
    const due = found.filter(({ runId }) => !swept.has(runId));
    await Promise.allSettled(due.map((one) => tidy(client, one).then(() => swept.add(one.runId))));
  }
}
