import { setFlagsFromString } from 'node:v8';
import { DefaultLogger, Runtime, Worker, type WorkerOptions } from '@temporalio/worker';
import { keepReserve } from '../adapters/disk-room.ts';
import { markStart } from './client.ts';
import { createCodec, disarm } from './codec.ts';
import { builtFile } from './engine-files.ts';
import { takeOverErrands } from './errands.ts';
import { guard } from './guard.ts';

class LocusWorker extends Worker {
  protected override handleActivation(
    ...[workflow, task]: Parameters<Worker['handleActivation']>
  ): ReturnType<Worker['handleActivation']> {
    disarm(task.activation.jobs);
    return super.handleActivation(workflow, task);
  }
}

Runtime.install({ logger: new DefaultLogger('ERROR'), shutdownSignals: [] });
keepReserve();

/** What a worker needs to run the workflows too. */
export const withWorkflows = {
  workflowBundle: { codePath: builtFile('workflows.js') },
  // After a crash, work goes on in one second and not ten.
  stickyQueueScheduleToStartTimeout: '1s',
  maxCachedWorkflows: 200,
} satisfies Partial<WorkerOptions>;

/** A Temporal worker, for the embedded engine or a pool. */
export async function createWorker(key: Buffer, options: WorkerOptions): Promise<Worker> {
  await takeOverErrands();
  const worker = await LocusWorker.create({
    dataConverter: {
      payloadCodecs: [createCodec(key)],
      failureConverterPath: builtFile('failure-converter.cjs'),
    },
    interceptors: { activity: [guard], client: { workflow: [markStart] } },
    // Heartbeats carry the live detail, and bring a pause to the agent.
    maxHeartbeatThrottleInterval: '250ms',
    ...(!options.tuner && { maxConcurrentActivityTaskExecutions: 1000 }),
    ...options,
  });
  // V8 would let garbage grow to three times what is in use. Set earlier, this would void the precompiled code.
  setFlagsFromString('--heap-growing-percent=30');
  return worker;
}
