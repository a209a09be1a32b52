// The worker process of the embedded engine.
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import * as activities from '../activities/index.ts';
import { clientAt } from './client.ts';
import { createCodec } from './codec.ts';
import { builtFile, idleExitCode, namespace, readKey, readState, taskQueue } from './engine-files.ts';
import { untilIdle } from './idle.ts';
import { eventually, isListening, loopback } from './port.ts';

const state = readState();
if (!state) throw new Error('The worker is started by the locus command.');
const client = clientAt(state.port);
const hasNamespace = (): Promise<boolean> =>
  client.workflowService.describeNamespace({ namespace }).then(
    () => true,
    () => false,
  );

Runtime.install({ logger: new DefaultLogger('ERROR'), shutdownSignals: [] });
await eventually(async () => (await isListening(state.port)) && hasNamespace(), 60);

const worker = await Worker.create({
  connection: await NativeConnection.connect({ address: `${loopback}:${state.port}` }),
  namespace,
  taskQueue,
  activities,
  workflowBundle: { codePath: builtFile('workflows.js') },
  dataConverter: {
    payloadCodecs: [createCodec(readKey())],
    failureConverterPath: builtFile('failure-converter.cjs'),
  },
  // After a crash, work goes on in one second and not ten.
  stickyQueueScheduleToStartTimeout: '1s',
  // Heartbeats carry the live detail, and bring a pause to the agent.
  maxHeartbeatThrottleInterval: '250ms',
  maxCachedWorkflows: 200,
  maxConcurrentActivityTaskExecutions: 1000,
});

await Promise.race([worker.run(), untilIdle(client)]);
process.exit(idleExitCode);
