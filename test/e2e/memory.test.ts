import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { uncommittedEntries } from '../../src/adapters/project/memory-status.ts';
import { openCheckout } from '../support/checkout.ts';
import { until } from '../support/world.ts';
import { gate, openWorld } from '../support/worlds.ts';

const file = '.locus/memory/conventions.md';
const listed = async ({ locus }) => JSON.parse((await locus('memory', 'list', '--json')).stdout);

test('entries are added, found, counted, forgotten and reset in a Windows file, and its other bytes stay', async () => {
  const header = '\uFEFF# Conventions\r\n\r\nOur prose.\r\n\r\n';
  const { locus, read } = openCheckout({ [file]: `${header}* Docker needs\r\n  a socket` });
  await locus('memory', 'add', 'Pin DOCKER images', '--title', 'Images');
  expect(read(file)).toBe(`${header}* Docker needs\r\n  a socket\r\n- **[Images]**: Pin DOCKER images\r\n`);
  expect((await locus('memory', 'search', 'docker')).stdout).toMatch(
    /^Conventions \(2\)[^]*2 matches for "docker"$/,
  );
  expect((await locus('memory', 'stats')).stdout).toMatch(/conventions +2 /);

  expect(await locus('memory', 'forget', 'docker')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('--all'),
  });
  await locus('memory', 'forget', 'needs a socket');
  expect(await locus('memory', 'reset')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('1 entry. Add --confirm'),
  });
  await locus('memory', 'reset', '--confirm');
  expect(read(file)).toBe(header);
});

test('migration maps old tags, keeps other text, and then deletes the old file', async () => {
  const checkout = openCheckout({
    '.locus/LEARNINGS.md':
      '# Learnings\r\n\r\nA note of ours.\r\n\r\n- **[PACKAGES]**: one\r\n* **[user preferences]**: two\r\n\r\n  lines\r\n- **[Decisions]**: three\r\n- **[Odd]**: four\r\n- **[Odd]**: four\r\n',
  });
  expect((await checkout.locus('memory', 'migrate')).stdout).toContain(
    'Migrated 4 entries, skipped 1 duplicate',
  );
  expect((await listed(checkout)).map(({ category, text }) => `${category} ${text}`)).toEqual([
    'architecture one',
    'conventions four',
    'decisions three',
    'preferences two\n\nlines',
  ]);
  expect(checkout.read(file)).toContain('A note of ours.');
  expect(existsSync(join(checkout.root, '.locus/LEARNINGS.md'))).toBe(false);
});

test('a LEARNINGS.md that cannot be read is kept', async () => {
  const { root, locus } = openCheckout({ '.locus/LEARNINGS.md': '' });
  writeFileSync(join(root, '.locus/LEARNINGS.md'), '\uFEFF- one', 'utf16le');
  expect((await locus('memory', 'migrate')).stderr).toContain('is not UTF-8');
  expect(existsSync(join(root, '.locus/LEARNINGS.md'))).toBe(true);
});

test('20 writers at once lose no entry', async () => {
  const checkout = openCheckout();
  await Promise.all(Array.from({ length: 20 }, (_, at) => checkout.locus('memory', 'add', `Lesson ${at}`)));
  expect(await listed(checkout)).toHaveLength(20);
});

test('two branches that each add entries merge, with no init', async () => {
  const checkout = openCheckout();
  const { root, env, git, locus } = checkout;
  git('commit', '--allow-empty', '-m', 'Start');
  // In the first round both branches create the file; in the second both append to it.
  for (const round of ['first', 'second']) {
    git('branch', round);
    for (const branch of [round, 'main']) {
      git('switch', branch);
      await locus('memory', 'add', `${round} on ${branch}`);
      expect(await uncommittedEntries(root, env)).toMatchObject([{ text: `${round} on ${branch}` }]);
      git('add', '.');
      git('commit', '-m', 'Learn');
    }
    git('merge', round);
  }
  expect(await listed(checkout)).toHaveLength(4);
  expect(checkout.read(file).match(/^# /gm)).toHaveLength(1);
});

test('a lesson from one run reaches a later, related run; no run waits for a capture or fails with one', async () => {
  const secret = 'dummy-secret-4711';
  const world = await openWorld({
    issues: [{ title: 'Add totals' }, { title: 'Invoices are rounded wrongly' }],
    settings: { memory: { capture: true } },
    env: { SHOP_TOKEN: secret },
  });
  // More than a prompt can hold stands before the lesson.
  world.write(file, Array.from({ length: 400 }, (_, at) => `- Widget ${at} has a blue border\n`).join(''));
  const answer = gate();
  const captures = () => world.agent.calls.filter(({ prompt }) => prompt.includes('# Record'));
  const finished = () => until(() => readdirSync(join(world.locusHome, 'private/runs')).length === 0);
  world.agent.script(async (call) => {
    if (!captures().includes(call)) {
      const logs = join(world.root, '.locus/logs');
      for (const run of readdirSync(logs).filter((name) => name.startsWith('r')))
        appendFileSync(join(logs, run, '1.jsonl'), '{"type":"cut short by a cra\n');
      call.write('work.txt', call.session);
      return 'Floats broke the sum.';
    }
    await answer.opened;
    if (captures().length > 1) return { fail: 'crash' };
    const lessons = [
      { category: 'debugging', title: 'Cents', text: `Round an invoice in cents (${secret}).` },
      { category: 'decisions', title: 'Again', text: 'Widget 7 has blue borders.' },
    ];
    return { structured: { lessons } };
  });

  expect((await world.locus('run', '1')).exitCode).toBe(0);
  answer.open();
  await finished();
  expect(captures()).toMatchObject([
    { model: 'haiku', prompt: expect.stringMatching(/Add totals[^]*Floats broke the sum/) },
  ]);
  expect(readFileSync(join(world.root, '.locus/memory/debugging.md'), 'utf8')).toContain(
    'in cents ([redacted])',
  );
  expect(existsSync(join(world.root, '.locus/memory/decisions.md'))).toBe(false);

  expect((await world.locus('run', '2')).exitCode).toBe(0);
  expect(world.agent.calls[2].prompt).toContain('**[Cents]**: Round an invoice in cents');
  await finished();
  expect(captures()).toHaveLength(2);
  const clean = () => world.locus('clean', '--older-than', '0', '--dry-run');
  await until(async () => (await clean()).stdout.includes('2 records of the watch and of memory capture'));
});
