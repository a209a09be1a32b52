// The worker process of the embedded engine.
import { NativeConnection } from '@temporalio/worker';
import * as activities from '../activities/index.ts';
import { clientAt } from './client.ts';
import { createWorker, withWorkflows } from './create-worker.ts';
import { idleExitCode, namespace, readKey, readState, taskQueue } from './engine-files.ts';
import { untilIdle } from './idle.ts';
import { eventually, isListening, loopback } from './port.ts';
import { sweepTerminated } from './terminated.ts';

async function work(): Promise<never> {
  const state = readState();
  if (!state) throw new Error('The worker is started by the locus command.');
  const client = clientAt(state.port);
  const hasNamespace = (): Promise<boolean> =>
    client.workflowService.describeNamespace({ namespace }).then(
      () => true,
      () => false,
    );
  await eventually(async () => (await isListening(state.port)) && hasNamespace(), 60);

  const worker = await createWorker(readKey(), {
    connection: await NativeConnection.connect({ address: `${loopback}:${state.port}` }),
    namespace,
    taskQueue,
    activities,
    ...withWorkflows,
  });
  await Promise.race([worker.run(), untilIdle(client), sweepTerminated(client)]);
  process.exit(idleExitCode);
}

// A full disk refuses the log too, just when the worker must stop its agents.
process.stderr.on('error', () => {});
// A rejection ends the process, and the supervisor starts another.
void work();
