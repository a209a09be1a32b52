import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until, writeFile } from '../support/world.ts';
import { openWorld } from '../support/worlds.ts';

const title = '$(touch gotcha) "; `touch gotcha` <b>';

test('a notice is given once when a run needs a person and when it ends, and never holds the run', async () => {
  const world = await openWorld({ issues: [{ title }, { title: 'Second' }] });
  const { agent } = world;
  const log = join(world.folder, 'notices');
  const notices = () => (existsSync(log) ? readFileSync(log, 'utf8').split('\n').slice(0, -1) : []);
  // It lasts until the test ends, and then fails.
  const linger = `while [ -e '${log}' ]; do sleep 0.2; done; exit 1`;
  world.configure({
    notify: { command: `echo "$LOCUS_STATUS|$LOCUS_TITLE|$LOCUS_TEXT" >>'${log}'; ${linger}` },
  });

  agent.script(() => ({ hang: 'silent' }));
  const interrupted = world.locus('run', '1');
  await agent.started();
  interrupted.kill('SIGINT');
  expect((await interrupted).exitCode).toBe(130);

  agent.script(() => ({ fail: 'no-credit' }));
  expect((await world.locus('run', '--resume')).exitCode).toBe(3);
  await until(() => notices().length > 0);
  world.kill('worker');
  agent.script((call) => call.write('done.txt', call.session));
  expect((await world.locus('run', '--resume')).exitCode).toBe(0);
  await until(() => notices().length > 1);
  expect(notices()).toEqual([
    expect.stringContaining(`paused|Locus needs you: #1 ${title}|`),
    `done|Locus is done: #1 ${title}|#1: https://github.com/acme/app/pull/3`,
  ]);
  expect(existsSync(join(world.root, 'gotcha'))).toBe(false);

  const script = `#!/bin/sh\nshift $(($# - 2))\necho "desktop|$1|$2" >>'${log}'\n`;
  for (const name of ['notify-send', 'osascript']) writeFile(join(agent.binFolder, name), script);
  world.configure({ notify: { desktop: true, command: '' } });
  await world.locus('run', '2');
  await until(() => notices().length > 2);
  expect(notices().slice(2)).toEqual([
    'desktop|Locus is done: #2 Second|#2: https://github.com/acme/app/pull/4',
  ]);
});
