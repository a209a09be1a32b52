import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { NativeConnection, type Worker, type WorkerOptions } from '@temporalio/worker';
import { poolActivities } from '../../activities/pool.ts';
import type { PoolAccess } from '../../adapters/pool/access.ts';
import type { Host } from '../../adapters/pool/host.ts';
import { queues } from '../../domain/pool.ts';
import { createWorker, withWorkflows } from '../create-worker.ts';
import { claimTuner } from './claim-tuner.ts';
import { hasRunUnderWay, sweep } from './sweep.ts';

const sweepEveryMs = 3000;
/** How long a draining worker waits for a next step. A run that is under way may still have work to deliver. */
const quietMs = { atRest: 2000, underWay: 30_000 };

async function createWorkers(host: Host, pool: PoolAccess): Promise<Record<'claims' | 'others', Worker[]>> {
  const { server, namespace, key, queue } = pool;
  const connection = await NativeConnection.connect(server);
  const shared = { connection, namespace, identity: host.name, shutdownGraceTime: '30s' } as const;
  // The server sends tasks to the open polls of a worker that is cut off, and each costs a timeout.
  const steps = { activities: poolActivities(host), maxConcurrentActivityTaskPolls: 2 };
  const create = (taskQueue: string, options: Partial<WorkerOptions>): Promise<Worker> =>
    // Temporal Cloud bills each heartbeat.
    createWorker(key, { ...shared, taskQueue, maxHeartbeatThrottleInterval: '1s', ...options });
  const projects = [...host.clones.keys()];
  const claims = projects.flatMap((project) =>
    host.providers.map((provider) =>
      create(queues.claims(queue, project, provider), { ...steps, tuner: claimTuner(host.slots) }),
    ),
  );
  const others = [
    create(queue, { ...withWorkflows, maxConcurrentWorkflowTaskPolls: 4 }),
    create(queues.host(queue, host.name), steps),
    ...projects.map((project) => create(queues.project(queue, project), steps)),
  ];
  return { claims: await Promise.all(claims), others: await Promise.all(others) };
}

async function untilQuiet({ slots, turns }: Host, client: Client): Promise<void> {
  for (let since = performance.now(); ; await sleep(250)) {
    const isBusy = slots.holders.length > 0 || [...turns.values()].some((turn) => turn.isLocked());
    if (isBusy) since = performance.now();
    const quiet = performance.now() - since;
    if (quiet > quietMs.underWay || (quiet > quietMs.atRest && !(await hasRunUnderWay(client)))) return;
  }
}

async function keepSweeping(host: Host, client: Client): Promise<never> {
  for (; ; await sleep(sweepEveryMs, undefined, { ref: false })) await sweep(host, client);
}

/** Works for a pool until `drain`. It then takes no more jobs, and returns once those that it has are at rest. */
export async function serve(
  host: Host,
  pool: PoolAccess,
  client: Client,
  { drain, onReady }: { drain: AbortSignal; onReady: () => void },
): Promise<void> {
  const { claims, others } = await createWorkers(host, pool);
  const running = Promise.all([...claims, ...others].map((worker) => worker.run()));
  onReady();
  await Promise.race([running, keepSweeping(host, client), drain.aborted || once(drain, 'abort')]);
  host.draining = true;
  for (const worker of claims) worker.shutdown();
  await untilQuiet(host, client);
  await sweep(host, client);
  for (const worker of others) worker.shutdown();
  // With no connection, a worker never finishes its shutdown.
  await Promise.race([running, sleep(35_000, undefined, { ref: false })]);
}
