// npm run histories: plays each kind of run, and stores the longest history of each workflow type.
import { mkdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';
import { type Scenario, scenarios } from '../chaos/scenarios.ts';
import { startPool } from '../support/pool.ts';
import { startWorld, until, type World, type WorldOptions, writeFile } from '../support/world.ts';
import { dummyKey, historiesFolder } from './stored.ts';

const issues = [{ title: 'Add a door' }];
const planned = {
  id: 'door',
  title: 'Add a door',
  description: 'A red one.',
  acceptanceCriteria: ['It opens'],
  type: 'feature',
  priority: 'high',
  files: ['door.txt'],
  dependsOn: [],
};

const stories: Scenario[] = [
  ...Object.values(scenarios),
  {
    world: {},
    commands: [[['plan', 'Build a house', '--yes'], 0]],
    errand: () => ['plan', () => ({ structured: { sprint: 'House', issues: [planned] } })],
  },
  {
    world: { issues, settings: { memory: { capture: true } } },
    commands: [[['run', '1'], 0]],
    errand: (call) =>
      call.schema
        ? ['capture', () => ({ structured: { lessons: [] } })]
        : ['work', () => call.write('door.txt', 'red\n')],
  },
];

const longest = new Map<string, { length: number; json: string }>();

async function collect(port: number, suffix = '') {
  const connection = await Connection.connect({ address: `127.0.0.1:${port}` });
  const { executions } = await until(async () => {
    const listing = await connection.workflowService.listWorkflowExecutions({ namespace: 'default' });
    return listing.executions.every(({ closeTime }) => closeTime) && listing;
  });
  for (const { type, execution, historyLength } of executions) {
    const [name, length] = [type.name + suffix, Number(historyLength)];
    if (length <= (longest.get(name)?.length ?? 0)) continue;
    const handle = new Client({ connection }).workflow.getHandle(execution.workflowId, execution.runId);
    const json = JSON.stringify(JSON.parse(historyToJSON(await handle.fetchHistory())));
    longest.set(name, { length, json: json.replaceAll(`@${hostname()}`, '@host') });
  }
  await connection.close();
}

async function inWorld(options: WorldOptions, work: (world: World) => Promise<void>) {
  const world = await startWorld(options);
  writeFile(join(world.locusHome, 'private/engine/key'), dummyKey.toString('base64'));
  try {
    await work(world);
  } finally {
    await world.close();
  }
}

async function runCommand(world: World, args: string[], wanted = 0) {
  const { exitCode, all } = await world.locus(...args);
  if (exitCode !== wanted) throw new Error(`locus ${args.join(' ')} exited with ${exitCode}:\n${all}`);
}

const recordStory = ({ world: options, prepare, errand, commands }: Scenario) =>
  inWorld(options, async (world) => {
    prepare?.(world);
    world.agent.script((call) => {
      const opening = world.agent.calls.find(({ session }) => session === call.session)!;
      const [, finish] = errand(call, opening, world);
      return finish();
    });
    for (const [args, exitCode] of commands) await runCommand(world, args, exitCode);
    await collect(world.engine().port);
  });

const recordWatch = () =>
  inWorld({ issues }, async (world) => {
    world.github.relabel(1, { add: ['locus:auto'] });
    await runCommand(world, ['watch']);
    await world.github.until(() => world.github.pullRequests[0]);
    await runCommand(world, ['watch', 'stop']);
    await collect(world.engine().port);
  });

const recordPool = () =>
  inWorld({ issues }, async (world) => {
    const pool = await startPool(world, undefined, dummyKey);
    try {
      // A worker is otherwise named for this machine.
      writeFile(join(world.folder, 'workers/one/private/pool/name'), 'one');
      await pool.worker('one');
      await runCommand(world, ['run', '1']);
      await runCommand(world, ['workers']);
      await collect(pool.port, '.pool');
    } finally {
      await pool.close();
    }
  });

const recordings = [...stories.map(recordStory), recordWatch(), recordPool()];
// Every world is closed before a failure ends the script.
await Promise.allSettled(recordings);
await Promise.all(recordings);

mkdirSync(historiesFolder, { recursive: true });
for (const [name, { length, json }] of longest) {
  writeFileSync(join(historiesFolder, `${name}.json`), `${json}\n`);
  console.log(`${name}: ${length} events, ${Math.ceil(json.length / 1000)} kB`);
}
