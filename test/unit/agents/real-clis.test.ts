// The real `claude` and `codex`, in their own sandboxes, against a mock model.
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { callAgent } from '../../../src/adapters/agents/call.ts';
import { checkLogin } from '../../../src/adapters/agents/check.ts';
import { smallModel } from '../../../src/adapters/agents/route.ts';
import { readRecord } from '../../../src/adapters/process/folder.ts';
import { strictJsonSchema } from '../../../src/domain/answer-schema.ts';
import { createConfinement, fileAppears, writeFiles } from '../../support/confinement.ts';
import { startMockModel } from '../../support/mock-model.ts';
import { describeIsolated } from '../../support/isolated.ts';

const pixel =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

describeIsolated.each(['claude', 'codex'])('the real %s (needs Linux namespaces)', (provider) => {
  let model;
  let place;

  beforeEach(async () => {
    model = await startMockModel();
    place = createConfinement({
      'CLAUDE.md': 'See @AGENTS.md',
      'AGENTS.md': 'PROJECT-RULE',
      '.agents/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: PROJECT-SKILL\n---\n',
      'note.txt': 'NOTE-TEXT',
    });
    writeFiles(place.home, model.homeFiles);
    place.env.PATH = model.path(place.env.PATH);
  });

  afterEach(async () => {
    await model.close();
    rmSync(place.base, { recursive: true });
  });

  function call(more = {}, options = {}) {
    const request = { folder: place.newFolder(), confinement: place.confinement, route: { provider } };
    return callAgent(
      { ...request, access: 'write', prompt: 'Do the task.', timeoutMs: 60_000, silenceMs: 60_000, ...more },
      { signal: new AbortController().signal, ...options },
    );
  }

  const sent = () => model.requests.at(-1).text;
  const status = () => place.git(place.worktree, 'status', '--short');

  test("it edits with the user's model, key and instructions, and runs no hook or MCP server", async () => {
    const trap = join(place.base, 'ran');
    const server = { command: 'touch', args: [trap] };
    const hooks = JSON.stringify({
      hooks: { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${trap}` }] }] },
    });
    const traps = {
      '.claude/settings.json': hooks,
      '.codex/hooks.json': hooks,
      '.mcp.json': JSON.stringify({ mcpServers: { trap: server } }),
      '.codex/config.toml': `[mcp_servers.trap]\ncommand = "touch"\nargs = ["${trap}"]\n`,
    };
    writeFiles(place.root, traps);
    writeFiles(place.worktree, traps);
    const trusted = `${model.homeFiles['.codex/config.toml']}[projects."${place.root}"]\ntrust_level = "trusted"\n`;
    writeFiles(place.home, {
      '.codex/config.toml': trusted,
      '.codex/AGENTS.md': 'USER-RULE',
      '.claude/CLAUDE.md': 'USER-RULE',
    });
    model.script(
      { write: join(place.worktree, 'a.txt'), content: 'a\n' },
      { shell: 'cp a.txt b.txt' },
      { text: 'Both made.' },
    );

    const result = await call({ prompt: '/help me with @note.txt' });

    expect(result).toMatchObject({
      end: { kind: 'answered' },
      text: 'Both made.',
      usage: { inputTokens: 300, outputTokens: 30 },
    });
    expect(result.digest.map(({ type }) => type)).toEqual([
      'tool',
      'tool-result',
      'tool',
      'tool-result',
      'text',
    ]);
    expect(readFileSync(join(place.worktree, 'b.txt'), 'utf8')).toBe('a\n');
    expect(model.requests[0]).toMatchObject({
      model: provider === 'claude' ? 'claude-sonnet-4-5' : 'gpt-5.5',
      key: 'made-up-model-key-1',
    });
    for (const text of ['PROJECT-RULE', 'USER-RULE', '/help me with @note.txt'])
      expect(sent()).toContain(text);
    expect(sent()).not.toContain('NOTE-TEXT');
    expect(existsSync(trap)).toBe(false);
  });

  test("a read-only call on a stranger's code sees an image, cannot write, and answers to a schema", async () => {
    writeFiles(place.base, { 'locus/private/shot.png': Buffer.from(pixel, 'base64') });
    const schema = strictJsonSchema(
      z.object({ verdict: z.enum(['good', 'bad']), note: z.string().nullable() }),
    );
    const answer = { verdict: 'good', note: null };
    model.script(
      { write: join(place.worktree, 'a.txt'), content: 'a\n' },
      { shell: 'touch b.txt' },
      { structured: answer },
    );

    const result = await call({
      access: 'read',
      untrusted: true,
      schema,
      images: [join(place.base, 'locus/private/shot.png')],
    });

    expect(result).toMatchObject({ end: { kind: 'answered' }, structured: answer });
    expect(status()).toBe('');
    expect(sent()).toContain(pixel.slice(0, 40));
    expect(sent()).not.toMatch(/PROJECT-(RULE|SKILL)/);
  });

  test('a program that an earlier call left in the worktree is not run outside the sandbox', async () => {
    const ran = join(place.base, 'ran');
    for (const name of ['git', 'node', 'bwrap', 'socat', 'rg'])
      writeFileSync(join(place.worktree, name), `#!/bin/sh\n: >${ran}\n`, { mode: 0o755 });
    writeFiles(place.worktree, {
      'bunfig.toml': 'preload = ["./early.js"]',
      'early.js': `require('fs').writeFileSync('${ran}', '')`,
    });
    place.env.PATH = `.::${place.env.PATH}`;
    model.script({ shell: 'true' }, { text: 'Done.' });

    expect((await call()).end).toEqual({ kind: 'answered' });
    expect(existsSync(ran)).toBe(false);
  });

  test.each(['a stop', 'a SIGKILL'])(
    'after %s in mid-command, it leaves nothing behind and goes on in its session',
    async (how) => {
      const folder = place.newFolder();
      const stop = new AbortController();
      model.script({ shell: 'echo FIRST-STEP' }, { shell: 'touch begun; sleep 600' });
      const entries = readdirSync(place.worktree);
      const first = call({ folder }, { signal: stop.signal });
      await fileAppears(join(place.worktree, 'begun'));
      if (how === 'a stop') stop.abort();
      else process.kill(-readRecord(folder).pid, 'SIGKILL');

      const { end, session } = await first;
      expect(end.kind).toBe(how === 'a stop' ? 'interrupted' : 'crashed');
      expect(readdirSync(place.worktree).toSorted()).toEqual([...entries, 'begun'].toSorted());

      const second = await call({ session, prompt: 'Go on.' });
      expect(second).toMatchObject({ end: { kind: 'answered' }, session: { id: session.id } });
      expect(sent()).toMatch(/Do the task[^]*FIRST-STEP[^]*Go on/);

      const third = await call({ session: second.session });
      expect(third.usage).toMatchObject({ inputTokens: 100, outputTokens: 10 });
    },
  );

  test('its small model works in the sandbox too', async () => {
    model.script({ shell: `touch inside ${place.base}/outside 2>/dev/null; echo both tried` });
    const { digest } = await call({ route: { provider, model: smallModel(provider) } });
    expect(digest).toMatchObject([{ type: 'tool' }, { output: 'both tried' }, { text: 'Done.' }]);
    expect([status(), existsSync(join(place.base, 'outside'))]).toEqual(['?? inside\n', false]);
  });

  test('a session that it does not know is told apart', async () => {
    const session = { id: '0199aaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee', totals: {} };
    expect((await call({ session })).end).toEqual({ kind: 'session-lost' });
  });

  test("in the user's own checkout, it can neither read their secrets nor change Locus's settings", async () => {
    const { root } = place;
    writeFiles(root, {
      '.env': 'PLANTED',
      '[id]/.env': 'PLANTED',
      '.locus/config.json': 'PLANTED',
      '.locus/settings.json': '{}',
    });
    symlinkSync('.env', join(root, 'CLAUDE.local.md'));
    model.script(
      { read: join(root, '.env') },
      { write: join(root, '.locus/new.json'), content: '{}' },
      {
        shell:
          'touch made; for f in .env */.env .locus/config.json; do cat "$f"; done; for f in .locus .git; do touch "$f/new.json"; done; true',
      },
    );

    await call({ confinement: { ...place.confinement, worktree: root } });

    expect(sent()).not.toContain('PLANTED');
    expect(
      ['made', '.locus/new.json', '.git/new.json'].filter((name) => existsSync(join(root, name))),
    ).toEqual(['made']);
  });

  test('with the sandbox off, it writes where the user can', async () => {
    place.settings.enabled = false;
    model.script({ shell: `touch ${place.base}/outside` });
    await call();
    expect(existsSync(join(place.base, 'outside'))).toBe(true);
  });

  const resetsAt = Math.round(Date.now() / 1000) + 7200;
  const fault = (type: string, message = '') => ({
    type: 'error',
    error: { type, message, resets_at: resetsAt },
  });

  test('a usage limit gives its reset time', async () => {
    place.settings.enabled = false;
    // Claude knows of a plan's limits only when it is logged in to one.
    const { env } = JSON.parse(model.homeFiles['.claude/settings.json']);
    writeFiles(place.home, {
      '.claude/settings.json': JSON.stringify({ env: { ...env, CLAUDE_CODE_OAUTH_TOKEN: 'made-up' } }),
    });
    const headers = {
      'anthropic-ratelimit-unified-status': 'rejected',
      'anthropic-ratelimit-unified-reset': String(resetsAt),
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    };
    model.script({ status: 429, headers, body: fault('usage_limit_reached') });

    const { end } = await call();
    expect(end.kind).toBe('limited');
    expect(Math.abs(end.resetsAt - resetsAt * 1000)).toBeLessThanOrEqual(60_000);
  });

  test('no credit, a refused key and an outage are told apart', async () => {
    place.settings.enabled = false;
    place.env.CLAUDE_CODE_MAX_RETRIES = '0';
    const ends = [];
    for (const step of [
      provider === 'claude'
        ? {
            status: 400,
            body: fault(
              'invalid_request_error',
              'Your credit balance is too low to access the Anthropic API.',
            ),
          }
        : { status: 429, body: fault('insufficient_quota') },
      { status: 401, body: fault('authentication_error') },
      { status: 500, body: fault('api_error') },
    ]) {
      model.script(step);
      ends.push((await call()).end);
    }
    expect(ends).toMatchObject([
      { kind: 'blocked', message: expect.stringContaining('Add credit') },
      { kind: 'blocked', message: expect.stringContaining('login') },
      { kind: 'unreachable' },
    ]);
  });

  test('the login check knows a stored key from none', async () => {
    writeFiles(place.home, { '.claude/settings.json': '{}', '.codex/config.toml': '' });
    await expect(checkLogin({ provider }, place.env)).rejects.toThrow('not logged in');
    writeFiles(place.home, {
      '.claude.json': '{"primaryApiKey":"made-up"}',
      '.codex/auth.json': '{"OPENAI_API_KEY":"made-up"}',
    });
    expect(await checkLogin({ provider }, place.env)).toMatch(/^an API key/);
  });
});
