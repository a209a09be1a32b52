import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { startWorld, until, type World } from '../support/world.ts';
import { gate, numbered } from '../support/worlds.ts';

// Only root keeps the right to mount inside `scripts/isolate`, whose mount namespace is its own.
const mountingTest = process.env.LOCUS_TEST_ISOLATED && process.getuid?.() === 0 ? test : test.skip;

let world: World;
let disk: string;

afterEach(async () => {
  await world.locus('server', 'stop');
  execFileSync('umount', ['--lazy', disk]);
  await world.close();
});

const reserve = () =>
  statSync(join(world.locusHome, 'private/reserve'), { throwIfNoEntry: false })?.size ?? 0;
const wholeReserve = 8 * 2 ** 20;

/** A run whose agent has done half of its work, with a part of Locus's home on a small disk. */
async function midAgent(part: string) {
  world = await startWorld({
    issues: numbered(1),
    settings: { commands: { verify: 'test -s second-half.txt' } },
  });
  disk = join(world.locusHome, part);
  mkdirSync(disk, { recursive: true });
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=80m', 'small', disk]);
  // No line of the engine's log fits, however late it comes.
  mkdirSync(join(world.locusHome, 'private/engine'), { recursive: true });
  symlinkSync('/dev/full', join(world.locusHome, 'private/engine/log'));
  // The Temporal program alone would not fit.
  mkdirSync(join(world.folder, 'tools'));
  symlinkSync(join(world.folder, 'tools'), join(world.locusHome, 'tools'));
  symlinkSync(
    execFileSync('which', ['temporal'], { encoding: 'utf8' }).trim(),
    join(world.folder, 'tools/temporal'),
  );
  world.agent.script(async (call) => {
    if (call.resumedSession) return call.write('second-half.txt', 'done');
    call.write('first-half.txt', 'done');
    await gate().opened;
  });
  const run = world.locus('run', '1');
  await until(() => world.log('1').includes('first-half.txt') && reserve() === wholeReserve);
  return { run };
}

const fill = () => execa('sh', ['-c', 'cat /dev/zero >>"$0"', join(disk, 'filler')], { reject: false });

async function expectToResumeWhole() {
  rmSync(join(disk, 'filler'));
  expect(await world.locus('run', '--resume')).toMatchObject({ exitCode: 0 });
  expect(world.filesOn('locus/issue-1')).toEqual(['README.md', 'first-half.txt', 'second-half.txt']);
  expect(world.agent.calls.map(({ session }) => session)).toEqual(
    Array(2).fill(world.agent.calls[0].session),
  );
  expect(world.github.pullRequests).toHaveLength(1);
}

mountingTest.each([
  ['the worktrees', 'worktrees'],
  ['the database too', ''],
])(
  'a full disk that holds %s pauses a run, which resumes whole (needs root and namespaces)',
  async (_, part) => {
    const { run } = await midAgent(part);
    await fill();
    if (part === '') {
      // Whatever fills the disk may still be at it when the engine draws on its reserve.
      await until(() => reserve() < wholeReserve);
      await fill();
    }

    expect(await run).toMatchObject({ exitCode: 3, stdout: expect.stringMatching(/The disk .*is full/) });
    expect(world.strays()).toEqual([]);
    await expectToResumeWhole();
  },
);

mountingTest(
  'with the reserve taken too, the command says so, and nothing is lost (needs root and namespaces)',
  async () => {
    const { run } = await midAgent('');
    const worker = world.pidOf('worker');
    process.kill(worker, 'SIGSTOP');
    rmSync(join(disk, 'private/reserve'), { force: true });
    await fill();
    process.kill(worker, 'SIGCONT');
    // The database may have room left in its own files. Then the pause is recorded, and the command ends with it.
    await Promise.race([run.printed('is full'), run]);
    await world.agent.calls[0].ended;
    rmSync(join(disk, 'filler'));
    await execa('touch', [join(disk, 'filler')]);

    expect((await run).all).toContain('is full');
    await expectToResumeWhole();
  },
);

mountingTest(
  'an engine that dies on a full disk is put down to that, and `clean` can start another (needs root and namespaces)',
  async () => {
    const { run } = await midAgent('');
    process.kill(-world.pidOf('supervisor'), 'SIGSTOP');
    await fill();
    process.kill(-world.pidOf('supervisor'), 'SIGKILL');

    expect(await run).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/locus: The disk .*is full/),
    });
    expect(await world.locus('clean')).toMatchObject({ exitCode: 0 });
  },
);
