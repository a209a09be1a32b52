// Kills at moments that are too short for chaos to hit often.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withLock } from '../../src/adapters/lock.ts';
import { isolatedTest } from '../support/isolated.ts';
import { reviewed } from '../support/review.ts';
import * as team from '../support/team.ts';
import { until, type World, writeFile } from '../support/world.ts';
import { gate, numbered, openWorld } from '../support/worlds.ts';

/** Kills the process that first runs git with these words. */
function killAtGit({ agent, folder }: World, words: string) {
  const git = execFileSync('which', ['git'], { encoding: 'utf8' }).trim();
  writeFile(
    join(agent.binFolder, 'git'),
    `#!/bin/sh\ncase "$*" in *"${words}"*) mkdir ${folder}/killed 2>/dev/null && kill -KILL $PPID && exit;; esac\nexec ${git} "$@"\n`,
  );
}

isolatedTest('a post that is still on its way when the worker dies is not made again', async () => {
  const world = await openWorld();
  const pullRequest = world.github.addPullRequest({ head: 'feature' });
  world.agent.script(() => reviewed());
  const post = world.github.hold('POST pulls/1/reviews');
  const review = world.locus('review', '1');
  await post.reached;
  world.kill('worker');
  await sleep(9000); // The slow request under test: Temporal sends a step again after five seconds.
  post.release();

  expect((await review).exitCode).toBe(0);
  expect(world.github.requested('POST pulls/1/reviews')).toHaveLength(1);
  expect(pullRequest.reviews).toHaveLength(1);
});

test('a command that read GitHub just before the run ended does not do its work again', async () => {
  const world = await openWorld({
    issues: numbered(1, { milestone: 'Launch' }),
    settings: { agent: { autoLabel: false } },
  });
  const held = gate();
  world.agent.script(async (call) => call.write('work.txt', await held.opened.then(() => 'done')));
  const first = world.locus('run', '--sprint', 'Launch');
  await world.agent.started();

  process.env.LOCUS_HOME = world.locusHome;
  const { second } = await withLock('engine', async () => {
    const reading = world.github.hold('query', { applied: true });
    const command = world.locus('run', '--sprint', 'Launch');
    await reading.reached;
    reading.release();
    held.open();
    await until(() => readdirSync(join(world.locusHome, 'private/runs')).length === 0);
    return { second: command };
  });

  expect([(await first).exitCode, (await second).exitCode]).toEqual([0, 0]);
  expect(world.agent.calls).toHaveLength(1);
});

isolatedTest('a team run is started and approved by commands that may be run again', async () => {
  const world = await openWorld({
    files: {
      '.locus/teams.yaml':
        'teams: { web: { dispatcher: lead, leadWriter: lead, members: { lead: { role: Writes., access: write } } } }',
    },
  });
  team.scriptTeam(world, {
    dispatch: () => team.dispatched(team.teamJob('page', 'lead', 'write')),
    page: (call) => call.write('page.txt', 'done'),
  });
  killAtGit(world, '_baseline');

  expect((await world.locus('team', 'run', 'Build it')).signal).toBe('SIGKILL');
  expect((await world.locus('team', 'run', 'Build it')).exitCode).toBe(3);
  expect((await world.locus('team', 'approve', 'last')).exitCode).toBe(0);
  expect((await world.locus('team', 'approve', 'last')).exitCode).toBe(0);
  expect((await world.locus('team', 'apply', 'last')).exitCode).toBe(0);
  expect(readFileSync(join(world.root, 'page.txt'), 'utf8')).toBe('done');
  expect(world.agent.calls).toHaveLength(2);
});

isolatedTest('the environment of a run that never started does not stay on the disk', async () => {
  const world = await openWorld({ issues: numbered(1) });
  const preload = join(world.folder, 'die.cjs');
  writeFile(
    preload,
    `const fs = require('node:fs'), { renameSync } = fs;
    fs.renameSync = (from, to) => (renameSync(from, to), to.endsWith('/environment') && process.kill(process.pid, 'SIGKILL'));`,
  );
  const folders = () => readdirSync(join(world.locusHome, 'private/runs'));

  await world.locusWith({ env: { NODE_OPTIONS: `--require ${preload}` } }, 'run', '1');
  expect(folders()).toHaveLength(1);
  expect((await world.locus('run', '1')).exitCode).toBe(0);
  expect(folders()).toEqual([]);
});

isolatedTest('a command does not wait for ever when nothing is left to restart the worker', async () => {
  const world = await openWorld({ issues: numbered(1) });
  const held = gate();
  world.agent.script(async (call) => call.write('work.txt', await held.opened.then(() => 'done')));
  const run = world.locus('run', '1');
  await world.agent.started();
  world.kill('supervisor');
  world.kill('worker');
  held.open();

  expect((await run).stderr).toContain('The engine was stopped.');
  expect((await world.locus('run', '1')).exitCode).toBe(0);
  expect(world.agent.calls).toHaveLength(1);
});

isolatedTest('a worktree that a kill left half made is checked like a new one', async () => {
  const world = await openWorld({ issues: numbered(1), files: { '.gitattributes': '*.bin filter=lfs\n' } });
  killAtGit(world, '^filter\\.lfs');

  expect((await world.locus('run', '1')).stdout).toContain('Git LFS, which is not set up');
  expect(existsSync(join(world.folder, 'killed'))).toBe(true);
  expect(world.agent.calls).toEqual([]);
});

test('a job that is stopped in the queue does not take the work of the job ahead as its own', async () => {
  const world = await openWorld({
    issues: numbered(2, { milestone: 'Launch', body: 'Depends on: none' }),
    settings: { agent: { maxRepairs: 0 }, sandbox: { commands: false } },
  });
  const [ahead, behind, verdict] = ['ahead', 'behind', 'verdict'].map((name) => join(world.folder, name));
  const verify = `test -f bad || exit 0; test -f good && touch ${behind}; touch ${ahead}; until test -f ${verdict}; do sleep 0.05; done; exit 1`;
  world.configure({ commands: { verify } });
  world.agent.script(async (call) => {
    if (world.issueOf(call) === 1) return call.write('bad', '');
    await until(() => existsSync(ahead));
    return call.write('good', '');
  });
  const run = world.locus('run', '--sprint', 'Launch');
  await until(() => existsSync(behind));
  await world.locus('runs', 'stop', '--job', '2');
  await run.printed('Ended (stopped)');
  writeFile(verdict, '');
  await run;

  await world.locus('runs', 'retry', '2');
  expect(world.filesOn('locus/sprint-launch')).toEqual(['README.md', 'good']);
  expect(world.agent.calls).toHaveLength(2);
});
