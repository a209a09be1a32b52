import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { isolatedTest } from '../support/isolated.ts';
import { cli, until, type World } from '../support/world.ts';
import { gate, numbered, openWorld } from '../support/worlds.ts';

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

/** A copy of this build that passes for an earlier one. */
function installEarlierBuild({ folder, root, env }: World) {
  const dist = join(folder, 'earlier/dist');
  cpSync(dirname(cli), dist, { recursive: true });
  for (const name of ['node_modules', 'package.json'])
    symlinkSync(join(cli, '../..', name), join(dist, '..', name));
  writeFileSync(join(dist, 'build.json'), JSON.stringify({ id: 'earlier', builtAt: 1 }));
  return (...args: string[]) =>
    execa(process.execPath, [join(dist, 'locus.js'), ...args], {
      cwd: root,
      env,
      extendEnv: false,
      input: '',
      reject: false,
    });
}

isolatedTest(
  'a paused run and one in mid-agent finish under the next build, with no call repeated',
  async () => {
    const world = await openWorld({ issues: numbered(3) });
    const earlier = installEarlierBuild(world);
    const held = gate();
    world.agent.script(async (call) => {
      const issue = world.issueOf(call);
      if (issue === 3) await held.opened;
      call.write(`issue-${issue}.txt`, 'done');
    });
    expect((await earlier('run', '1', '2', '--budget', 'calls=1')).exitCode).toBe(3);
    await earlier('run', '3', '--detach');
    await world.agent.started(2);
    const before = world.engine();
    expect(before.build.id).toBe('earlier');

    const attached = world.locus('run', '3');
    await attached.printed('Run r');
    expect(world.engine().build).toEqual(readJson(join(cli, '../build.json')));
    expect(world.pidOf('worker')).not.toBe(before.worker.pid);
    held.open();

    expect((await attached).exitCode).toBe(0);
    expect((await world.locus('run', '--resume', '--budget', 'calls=2')).exitCode).toBe(0);
    expect(world.agent.calls.map(world.issueOf).toSorted((a, b) => a - b)).toEqual([1, 2, 3]);
    for (const issue of [1, 2, 3])
      expect(world.filesOn(`locus/issue-${issue}`)).toContain(`issue-${issue}.txt`);
    expect(world.github.pullRequests).toHaveLength(3);

    // The earlier build does not put its own engine back.
    expect((await earlier('runs')).exitCode).toBe(0);
    expect(world.engine().build.id).not.toBe('earlier');
  },
);

test('the files that the engine keeps say their format, and one of a later format is refused', async () => {
  const world = await openWorld({ issues: numbered(1) });
  const held = gate();
  world.agent.script(async (call) => call.write('work.txt', await held.opened.then(() => 'done')));
  const run = world.locus('run', '1');
  await until(() => world.log('1'));
  const [id] = readdirSync(join(world.locusHome, 'private/runs'));
  async function expectRefusal(path: string, next: () => PromiseLike<{ all?: string }>) {
    const text = readFileSync(path, 'utf8');
    writeFileSync(path, text.replace('"formatVersion":1', '"formatVersion":2'));
    const { all } = await next();
    writeFileSync(path, text);
    expect(all).toContain('has formatVersion 2, and this Locus reads only 1. Upgrade Locus.');
  }

  await expectRefusal(join(world.root, `.locus/logs/${id}/1.jsonl`), () => world.locus('logs'));
  await expectRefusal(join(world.locusHome, 'private/runs', id, 'environment'), () => (held.open(), run));
  await expectRefusal(join(world.locusHome, 'private/engine/state.json'), () => world.locus('runs'));
  await expectRefusal(join(world.root, `.git/worktrees/${id}-1/locus.json`), () =>
    world.locus('run', '--resume'),
  );

  expect((await world.locus('run', '--resume')).exitCode).toBe(0);
  expect(world.agent.calls).toHaveLength(1);
});
