// A shared Temporal server for a world, and workers that each have a home of their own.
// The benchmark uses it too, so it imports nothing of jest.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import { cli, until, type World } from './world.ts';

/** As docker-compose.yml has them. */
const serverSettings = [
  'history.transferProcessorMaxPollRPS=1000',
  'history.timerProcessorMaxPollRPS=1000',
  'history.timerProcessorMaxTimeShift="20ms"',
  'frontend.namespaceRPS.visibility=1000',
];

interface WorkerOptions {
  args?: string[];
  env?: Record<string, string>;
  /** A command that runs the worker's, such as `nsenter`. */
  through?: string[];
}

export async function startPool(world: World, ip = '127.0.0.1', key = randomBytes(32)) {
  const port = await getPort({ host: '127.0.0.1' });
  const address = `127.0.0.1:${port}`;
  const server = execa(
    'temporal',
    ['server', 'start-dev', '--headless', '--ip', ip, '--port', String(port), '--log-level', 'error'].concat(
      serverSettings.flatMap((setting) => ['--dynamic-config-value', setting]),
    ),
    { reject: false, env: { HOME: world.home } },
  );
  const processes: ReturnType<typeof execa>[] = [server];
  const relays: (() => void)[] = [];
  await once(server.stdout, 'data');

  Object.assign(world.env, {
    LOCUS_TEMPORAL_ADDRESS: address,
    LOCUS_POOL_KEY: key.toString('base64'),
  });
  const workerEnv = { ...world.env };
  // The user's machine has no agent CLI.
  world.env.PATH = process.env
    .PATH!.split(':')
    .filter((folder) => !['claude', 'codex'].some((name) => existsSync(join(folder, name))))
    .join(':');

  /** `WORKER` tells an agent or a command where it runs. The same label again means the same disk. */
  async function worker(label: string, { args = [], env, through = [] }: WorkerOptions = {}) {
    const home = join(world.folder, 'workers', label);
    mkdirSync(home, { recursive: true });
    const [file, ...rest] = [
      ...through,
      process.execPath,
      cli,
      'worker',
      '--repo',
      'acme/app',
      '--slots',
      '1',
      ...args,
    ];
    const command = execa(file, rest, {
      cwd: home,
      env: { ...workerEnv, LOCUS_HOME: home, WORKER: label, ...env },
      extendEnv: false,
      // A worker drains on SIGTERM, for as long as that takes.
      forceKillAfterDelay: false,
      reject: false,
    });
    processes.push(command);
    let printed = '';
    command.stderr.on('data', (chunk) => (printed += chunk));
    const name = await until(() => {
      if (command.exitCode !== null) throw new Error(`The worker ${label} has ended:\n${printed}`);
      return /Worker (\S+) serves/.exec(printed)?.[1];
    });
    const worktrees = () => readdirSync(join(home, 'worktrees')).filter((entry) => entry !== '.trash');
    return {
      name: name!,
      home,
      command,
      worktrees,
      printed: (text: string) => until(() => printed.includes(text)),
    };
  }

  /** A way to the server that can fall silent, as a pulled cable does. */
  async function cable() {
    const sockets = new Set<Socket>();
    let held: (() => void)[] | undefined;
    const pass = (deliver: () => void) => (held ? held.push(deliver) : deliver());
    const relay = createServer((near) => {
      const far = connect(port, '127.0.0.1');
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        sockets.add(from.setNoDelay());
        from.on('data', (chunk) => pass(() => to.write(chunk)));
        from.on('error', () => {}).on('close', () => pass(() => to.destroy()));
      }
    });
    await once(relay.listen(0, '127.0.0.1').unref(), 'listening');
    relays.push(() => {
      relay.close();
      for (const socket of sockets) socket.destroy();
    });
    return {
      env: { LOCUS_TEMPORAL_ADDRESS: `127.0.0.1:${(relay.address() as AddressInfo).port}` },
      cut: () => void (held = []),
      mend() {
        for (const deliver of held ?? []) deliver();
        held = undefined;
      },
    };
  }

  return {
    port,
    worker,
    cable,
    /** What Locus has put on the remote, beside branches. */
    sharedRefs: () =>
      world.github.remote
        .git('for-each-ref', '--format=%(refname)', 'refs/locus/')
        .split('\n')
        .filter(Boolean),
    async close() {
      for (const end of relays) end();
      for (const command of processes) command.kill('SIGKILL');
      await Promise.all(processes);
    },
  };
}

export type Pool = Awaited<ReturnType<typeof startPool>>;
