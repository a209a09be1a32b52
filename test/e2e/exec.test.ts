import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { renderMarkdown } from '../../src/cli/views/markdown.ts';
import { cli, until } from '../support/world.ts';
import { openWorld } from '../support/worlds.ts';

const sessions = async (world) =>
  JSON.parse((await world.locus('exec', 'sessions', 'list', '--json')).stdout);

test('a prompt gets the project context, and its conversation goes on, also with another provider', async () => {
  const world = await openWorld({
    files: { 'LOCUS.md': 'HOUSE-RULE', '.locus/memory/decisions.md': '- OLD-LESSON\n' },
  });
  const { calls } = world.agent;
  world.agent.script(() => `Answer ${calls.length}`);
  expect(await world.locus('e', 'First question')).toMatchObject({ exitCode: 0, stdout: 'Answer 1' });
  expect(calls[0].prompt).toMatch(/HOUSE-RULE[^]*OLD-LESSON[^]*LOCUS.md[^]*First question/);
  expect(world.git('status', '--short')).toBe('');

  const [{ id }] = await sessions(world);
  const { stdout } = await world.locusWith(
    { input: 'Second' },
    'exec',
    '-s',
    id.slice(0, 4),
    '--json-stream',
  );
  expect(calls[1].resumedSession).toBe(calls[0].session);
  expect(
    stdout
      .split('\n')
      .map((line) => JSON.parse(line))
      .at(-1),
  ).toMatchObject({ type: 'result', conversation: id, answer: 'Answer 2' });

  await world.locus('exec', '-s', id, '--provider', 'codex', 'Third');
  expect(calls[2]).toMatchObject({
    provider: 'codex',
    prompt: expect.stringContaining('User: Second\n\nAgent: Answer 2'),
  });
  expect((await world.locus('exec', 'sessions', 'show', id)).stdout).toContain('Answer 3');
  await world.locus('exec', 'sessions', 'delete', id);
  expect((await world.locus('exec', '-s', id, 'Again')).stderr).toContain('There is no conversation');
});

test('a turn that was all tool calls ends with a written answer', async () => {
  const world = await openWorld();
  world.agent.script((call) => {
    if (call.resumedSession) return 'I ran the tests.';
    call.tool('Bash', 'npm test');
    return '';
  });
  expect(await world.locus('exec', 'Test it')).toMatchObject({
    stdout: 'I ran the tests.',
    stderr: expect.stringContaining('npm test'),
  });
});

test('Markdown loses its marks and keeps its shape', () => {
  const shown = renderMarkdown(
    '## Plan\n\n1. **Read** `a_b_c.ts`\n   - then *edit*\n\n```js\na ** b\n```\u001B[2J',
  );
  expect(shown).not.toContain('\u001B[2J');
  expect(stripVTControlCharacters(shown)).toBe(
    'Plan\n\n1. Read a_b_c.ts\n   - then edit\n\n```js\na ** b\n```',
  );
});

const onLinux = process.platform === 'linux' ? test : test.skip;

onLinux(
  'in a terminal, a paste is one message, Ctrl-C stops only the turn, and lessons are drawn (needs util-linux)',
  async () => {
    const world = await openWorld({ settings: { memory: { capture: true } } });
    const { calls } = world.agent;
    const lessons = [{ category: 'preferences', title: 'Tabs', text: 'Indent with tabs.' }];
    world.agent.script(() => [{ hang: 'silent' }, 'Noted.', { structured: { lessons } }][calls.length - 1]);
    const terminal = execa('script', ['-qec', `exec '${process.execPath}' '${cli}' exec`, '/dev/null'], {
      cwd: world.root,
      env: { ...world.env, TERM: 'xterm' },
      extendEnv: false,
    });
    let screen = '';
    terminal.stdout.on('data', (chunk) => (screen += chunk));
    const typeAfter = async (shown: string, keys: string) => {
      await until(() => screen.includes(shown));
      terminal.stdin.write(keys);
    };

    await typeAfter('> ', '\u001B[200~if x:\r\tpass\u001B[201~\r');
    await until(() => calls.length === 1);
    expect(calls[0].prompt).toMatch(/if x:\n\tpass$/);
    terminal.stdin.write('\u0003');
    await typeAfter('Stopped.', 'Use\\\rtabs\r');
    await typeAfter('Noted.', '/exit\r');
    await terminal;

    await calls[0].ended;
    await until(async () => (await world.locus('memory', 'list')).stdout.includes('Tabs'));
    expect(calls[2].prompt).toContain('User: Use\ntabs');
    expect(readFileSync(join(world.root, '.locus/memory/preferences.md'), 'utf8')).toContain(
      'Indent with tabs.',
    );
  },
);
