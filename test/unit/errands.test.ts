import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { errands } from '../../src/adapters/process/errands.ts';
import { findProcess } from '../../src/adapters/process/identity.ts';
import { scratchFolder } from '../support/scratch.ts';
import { cli, until } from '../support/world.ts';

const env = { PATH: process.env.PATH };
const shell = (script: string, more = {}) => ({ file: 'sh', args: ['-c', script], env, ...more });

test('an errand gets its input, and one that fails without a word says how it ended', async () => {
  expect(await errands.run(shell('cat', { input: 'Grüße\n' }))).toMatchObject({
    exitCode: 0,
    stdout: 'Grüße\n',
  });
  const unread = 'x'.repeat(1_000_000);
  expect(await errands.run(shell('exit 3', { input: unread }))).toMatchObject({
    exitCode: 3,
    stderr: 'sh ended (3)',
  });
  expect(await errands.run({ file: 'absent', args: [], env })).toMatchObject({
    exitCode: undefined,
    code: 'ENOENT',
  });
});

test('the time limit ends the children of an errand that has a group of its own', async () => {
  const hanging = shell('sleep 600 | cat', { timeoutMs: 50, ownGroup: true });
  expect(await errands.run(hanging)).toMatchObject({ timedOut: true, exitCode: undefined });
});

describe("a worker's runner", () => {
  let folder, runner;
  beforeEach(() => {
    folder = scratchFolder();
    runner = fork(join(cli, '../errand-runner.js'), {
      env: { LOCUS_HOME: folder },
      execArgv: [],
      serialization: 'advanced',
    });
  });
  afterEach(() => {
    runner.kill();
    rmSync(folder, { recursive: true });
  });

  async function run(errand: object) {
    runner.send({ id: 1, errand });
    const [{ result }] = await once(runner, 'message');
    return result;
  }

  async function expectOne() {
    const errand = shell(`echo $$ >${folder}/new; mv ${folder}/new ${folder}/pid; echo $$ $(cat)`);
    runner.send({ errand });
    await until(() => existsSync(`${folder}/pid`));
    return { errand, pid: Number(readFileSync(`${folder}/pid`, 'utf8')) };
  }

  test('gives an errand that it expected to the program that it has started for it', async () => {
    const { errand, pid } = await expectOne();
    expect((await run({ ...errand, input: 'late' })).stdout).toBe(`${pid} late\n`);
  });

  test('ends a program whose errand never comes', async () => {
    const { pid } = await expectOne();
    await until(() => !findProcess(pid));
    expect(runner.exitCode).toBe(null);
  });

  test('answers an errand that cannot start, and goes on', async () => {
    expect((await run(shell('echo \0'))).stderr).toContain('null bytes');
    expect((await run(shell('echo on'))).stdout).toBe('on\n');
  });
});
