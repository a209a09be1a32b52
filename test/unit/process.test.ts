import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { execa } from 'execa';
import { readRecord, writeRecord } from '../../src/adapters/process/folder.ts';
import { bootId, findProcess } from '../../src/adapters/process/identity.ts';
import { runProcess } from '../../src/adapters/process/run.ts';
import { stopProcess } from '../../src/adapters/process/stop.ts';
import { fileAppears } from '../support/confinement.ts';
import { scratchFolder } from '../support/scratch.ts';
import { describeIsolated } from '../support/isolated.ts';

let cwd;
let folder;

beforeEach(() => {
  cwd = scratchFolder();
  folder = join(cwd, 'process');
});
afterEach(() => rmSync(cwd, { recursive: true }));

const read = (name) => readFileSync(join(cwd, name), 'utf8');

async function run(command, options = {}) {
  const lines = [];
  const outcome = await runProcess({
    folder,
    timeoutMs: 60_000,
    signal: new AbortController().signal,
    prepare: async () => ({ argv: ['sh', '-c', command], cwd, env: { PATH: process.env.PATH } }),
    onLine: (line) => lines.push(line),
    ...options,
  });
  return { ...outcome, lines };
}

test('callers that race, and one that comes late, all get the outcome of one process', async () => {
  const command = 'echo x >> starts; echo one; echo twø; exit 3';
  const outcomes = [...(await Promise.all([run(command), run(command), run(command)])), await run(command)];
  for (const outcome of outcomes) expect(outcome).toMatchObject({ exitCode: 3, lines: ['one', 'twø'] });
  expect(read('starts')).toBe('x\n');
});

test('a call that is stopped before it starts runs nothing', async () => {
  expect(await run('touch ran', { signal: AbortSignal.abort() })).toMatchObject({ stoppedAs: 'stopped' });
  await stopProcess(folder);
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});

test('a folder that is gone is named', async () => {
  const prepare = async () => ({ argv: ['true'], cwd: join(cwd, 'gone'), env: {} });
  await expect(run('', { prepare })).rejects.toThrow(/Could not start true.*gone/s);
});

describeIsolated('ending processes (needs Linux namespaces)', () => {
  // One stays in the group, one leaves its session, and one also drops its environment. All ignore INT.
  const grandchildren = `trap '' INT; sleep 600 & echo $!; (setsid sleep 600 & echo $!); env -i sleep 600 & echo $!`;

  test('a normal end takes background grandchildren with it', async () => {
    const { exitCode, lines } = await run(grandchildren);
    expect(exitCode).toBe(0);
    expect(lines.map((pid) => findProcess(Number(pid)))).toEqual([undefined, undefined, undefined]);
  });

  test('a stop ends a program that ignores INT, and its grandchildren, and no one else', async () => {
    const bystander = execa('sleep', ['600'], { reject: false });
    const stop = new AbortController();
    const running = run(`${grandchildren}; echo $$; touch ready; wait`, { signal: stop.signal });
    await fileAppears(join(cwd, 'ready'));
    stop.abort();

    const { stoppedAs, lines } = await running;
    expect(stoppedAs).toBe('stopped');
    expect(lines.filter((pid) => findProcess(Number(pid)))).toEqual([]);
    expect(findProcess(bystander.pid)).toBeDefined();
    bystander.kill();
  });

  test.each(['start time', 'boot'])(
    'a process that has the recorded pid and another %s is left alone',
    async (what) => {
      const stranger = execa('sleep', ['600'], { detached: true, reject: false });
      await run('true');
      const record = { ...readRecord(folder), pid: stranger.pid, bootId: bootId() };
      for (const name of ['record', 'swept']) rmSync(join(folder, name));
      writeFileSync(join(folder, 'exit'), '');
      const { startTime } = findProcess(stranger.pid);
      writeRecord(folder, {
        ...record,
        startTime,
        ...(what === 'boot' ? { bootId: 'earlier' } : { startTime: 1 }),
      });

      expect(await run('true')).toMatchObject({ exitCode: undefined, rebooted: what === 'boot' });
      expect(findProcess(stranger.pid)).toBeDefined();
      stranger.kill();
    },
  );
});

describeIsolated('with a worker of its own (needs Linux namespaces)', () => {
  const built = scratchFolder();
  const outfile = join(built, 'parent.mjs');
  const banner = { js: "import{createRequire as r}from'node:module';const require=r(import.meta.url);" };
  beforeAll(() => {
    buildSync({
      entryPoints: ['test/support/process-parent.ts'],
      outfile,
      banner,
      bundle: true,
      platform: 'node',
      format: 'esm',
    });
  });
  afterAll(() => rmSync(built, { recursive: true }));

  const worker = (options) =>
    execa('node', [outfile, JSON.stringify({ folder, cwd, ...options })], { reject: false });

  test.each(['before the record', 'after the record'])(
    'killed %s, the program still runs exactly once',
    async (die) => {
      const command = 'echo x >> starts; echo done';
      expect((await worker({ command, die })).signal).toBe('SIGKILL');
      expect(await run(command)).toMatchObject({ exitCode: 0, lines: ['done'] });
      expect(read('starts')).toBe('x\n');
    },
  );

  test('killed in mid-run, the next one reads on, and keeps the time already spent', async () => {
    const command = 'echo x >> starts; mkfifo gate; echo one; read go < gate; echo two';
    const first = worker({ command });
    await once(first.stderr, 'data');
    first.kill('SIGKILL');
    await first;
    writeFileSync(join(folder, 'clock'), '30000');

    const second = run(command);
    await execa('sh', ['-c', 'echo > gate'], { cwd });
    const { exitCode, lines, awakeMs } = await second;
    expect({ exitCode, lines, starts: read('starts') }).toEqual({
      exitCode: 0,
      lines: ['one', 'two'],
      starts: 'x\n',
    });
    expect(awakeMs).toBeGreaterThanOrEqual(30_000);
  });

  test('frozen past its time limit, as in a sleep, it ends nothing', async () => {
    const frozen = worker({ command: 'mkfifo gate; echo one; read go < gate; sleep 0.2', timeoutMs: 2500 });
    await once(frozen.stderr, 'data');
    frozen.kill('SIGSTOP');
    await sleep(3000);
    frozen.kill('SIGCONT');
    await execa('sh', ['-c', 'echo > gate'], { cwd });

    const { exitCode, stoppedAs } = JSON.parse((await frozen).stdout);
    expect({ exitCode, stoppedAs }).toEqual({ exitCode: 0, stoppedAs: undefined });
  });

  test('a transcript of 300 MB is not held in memory', async () => {
    const { stdout } = await worker({ command: `yes ${'x'.repeat(999)} | head -n 300000` });
    const { lines, peakMb } = JSON.parse(stdout);
    expect(lines).toBe(300_000);
    expect(peakMb).toBeLessThan(200);
  });
});
