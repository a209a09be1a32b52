import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import {
  Client,
  Connection,
  type ConnectionOptions,
  type WorkflowClientInterceptor,
} from '@temporalio/client';
import { defaultPayloadConverter } from '@temporalio/common';
import { type PoolAccess, poolAccess } from '../adapters/pool/access.ts';
import { LocusError, messageOf } from '../domain/errors.ts';
import type { RunContext } from '../domain/run-plan.ts';
import { oneLine } from '../domain/text.ts';
import { createCodec, disarm } from './codec.ts';
import { engineFile, idleMs, namespace, readKey, taskQueue } from './engine-files.ts';
import { ensureEngine } from './engine.ts';
import { failureConverter } from './failure-converter.ts';
import { eventually, loopback } from './port.ts';

const centuryInSeconds = 100 * 365 * 86_400;

/** Gives every workflow's input the nonce that tells its start from a copy of it. */
export const markStart: WorkflowClientInterceptor = {
  startWithDetails(input, next) {
    const args = [{ ...(input.options.args[0] as object), nonce: randomUUID() }];
    return next({ ...input, options: { ...input.options, args } });
  },
};

/** Anyone's memo comes back in these two answers, and must not keep the rest from being read. */
function tolerateForeignMemos(connection: Connection): Connection {
  const service = connection.workflowService;
  for (const method of ['listWorkflowExecutions', 'describeWorkflowExecution'] as const) {
    const call: (request: object) => Promise<unknown> = service[method];
    Object.assign(service, { [method]: (request: object) => call.call(service, request).then(disarm) });
  }
  return connection;
}

/** The task queue of each client's workflows, where that is a pool's. */
const pools = new WeakMap<Client, string>();

function createClient(options: ConnectionOptions, space: string, key: Buffer): Client {
  const dataConverter = {
    payloadConverter: defaultPayloadConverter,
    failureConverter,
    payloadCodecs: [createCodec(key)],
  };
  // A page of history can be all of its 50 MB. The SDK means to allow that, but misnames the setting.
  const channelArgs = { 'grpc.max_receive_message_length': 128 * 2 ** 20, ...options.channelArgs };
  return new Client({
    connection: tolerateForeignMemos(Connection.lazy({ ...options, channelArgs })),
    namespace: space,
    dataConverter,
    interceptors: { workflow: [markStart] },
  });
}

export function clientAt(port: number): Client {
  // A proxy that the user has set for the internet must not carry loopback traffic.
  const channelArgs = {
    'grpc.enable_http_proxy': 0,
    'grpc.initial_reconnect_backoff_ms': 50,
    'grpc.max_reconnect_backoff_ms': 500,
  };
  return createClient({ address: `${loopback}:${port}`, channelArgs }, namespace, readKey());
}

/** One request checks the address, the login and the namespace. */
export async function connectPool({ server, namespace: space, queue, key }: PoolAccess): Promise<Client> {
  const client = createClient(
    { ...server, channelArgs: { 'grpc.max_reconnect_backoff_ms': 2000 } },
    space,
    key,
  );
  pools.set(client, queue);
  try {
    await client.withDeadline(Date.now() + 5000, () =>
      client.workflowService.describeNamespace({ namespace: space }),
    );
    return client;
  } catch (error) {
    throw new LocusError(
      `The Temporal server at ${server.address} cannot be used (${oneLine(messageOf(error), 200)}). Check the address, the namespace, and the TLS or API key variables.`,
    );
  }
}

export function isPool(client: Client): boolean {
  return pools.has(client);
}

export function queueOf(client: Client): string {
  return pools.get(client) ?? taskQueue;
}

/** Runs are kept until the user cleans them. Temporal's own default is one day. */
async function keepRuns(port: number): Promise<void> {
  const { workflowService } = clientAt(port);
  const config = { workflowExecutionRetentionTtl: { seconds: centuryInSeconds as never } };
  const update = (): Promise<unknown> => workflowService.updateNamespace({ namespace, config });
  const accepted = (): Promise<boolean> =>
    update().then(
      () => true,
      () => false,
    );
  if (!(await eventually(accepted, 30))) await update();
}

/** A client of the embedded engine, which is started if need be and stays up while this process lives. */
export async function connect(tell: (text: string) => void, { ui = false } = {}): Promise<Client> {
  const { port } = await ensureEngine({ ui, tell, ready: keepRuns });
  setInterval(() => writeFileSync(engineFile('lease'), ''), Math.min(30_000, idleMs / 20)).unref();
  return clientAt(port);
}

/** A client of the engine that a run belongs on. */
export async function connectFor(
  { pool, settings }: RunContext,
  tell: (text: string) => void,
): Promise<Client> {
  return pool ? connectPool(poolAccess(settings, process.env)) : connect(tell);
}
