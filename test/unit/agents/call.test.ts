import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { callAgent } from '../../../src/adapters/agents/call.ts';
import { checkProvider } from '../../../src/adapters/agents/check.ts';
import { bootId, findProcess } from '../../../src/adapters/process/identity.ts';
import { stopProcess } from '../../../src/adapters/process/stop.ts';
import { callResultSchema } from '../../../src/domain/agent.ts';
import { strictJsonSchema } from '../../../src/domain/answer-schema.ts';
import { createConfinement } from '../../support/confinement.ts';
import { startScriptedAgent } from '../../support/scripted-agent.ts';

let place;
let agent;

beforeEach(async () => {
  place = createConfinement();
  agent = await startScriptedAgent(join(place.base, 'agent'));
  place.env.PATH = `${agent.binFolder}:${place.env.PATH}`;
});

afterEach(async () => {
  await agent.close();
  rmSync(place.base, { recursive: true });
});

function start(provider, more = {}) {
  const request = {
    folder: place.newFolder(),
    confinement: place.confinement,
    route: { provider },
    access: 'write',
    prompt: 'Add a greeting',
    timeoutMs: 60_000,
    silenceMs: 60_000,
    ...more,
  };
  const stop = new AbortController();
  const events = [];
  let onWork;
  const working = new Promise((resolve) => (onWork = resolve));
  const onEvent = (event, index) => {
    events[index] = event;
    if (event.type === 'text') onWork();
  };
  const result = callAgent(request, { signal: stop.signal, onEvent });
  return Object.assign(result, { folder: request.folder, events, working, stop: () => stop.abort() });
}

const workForever = (call) => {
  call.say('Working.');
  return { hang: 'silent' };
};

describe.each(['claude', 'codex'])('%s', (provider) => {
  test('a call gives its events, its answer and what it used', async () => {
    agent.script((call) => {
      call.tool('Bash', 'ls', 'README.md');
      call.subagent('Look around');
      return 'Added it.';
    });
    const call = start(provider, { route: { provider, model: 'big' } });

    expect(callResultSchema.parse(await call)).toMatchObject({
      end: { kind: 'answered' },
      text: 'Added it.',
      session: { id: agent.calls[0].session },
      subagents: 1,
      usage: { inputTokens: 1000, outputTokens: 100, costUsd: provider === 'claude' ? 0.01 : null },
    });
    expect(call.events.filter(({ type }) => type !== 'turn')).toMatchObject([
      { type: 'session' },
      { type: 'tool', detail: 'ls' },
      { type: 'tool-result', ok: true, output: 'README.md' },
      { type: 'subagent', description: 'Look around' },
      { type: 'text', text: 'Added it.' },
    ]);
    expect(agent.calls).toMatchObject([{ model: 'big', cwd: place.worktree, access: 'write' }]);
  });

  test('a prompt of 300 KB arrives whole, on a stdin that ends', async () => {
    const prompt = 'é "$(x)"\n'.repeat(35_000);
    await start(provider, { prompt });
    expect(agent.calls[0].prompt).toBe(prompt);
  });

  test('a read-only call gives a structured answer', async () => {
    const schema = strictJsonSchema(z.object({ verdict: z.string() }));
    agent.script(() => ({ structured: { verdict: 'fine' } }));
    expect((await start(provider, { access: 'read', schema })).structured).toEqual({ verdict: 'fine' });
    expect(agent.calls).toMatchObject([{ access: 'read', schema }]);
  });

  test('a stopped call goes on in its session, and each call counts only its own usage', async () => {
    agent.script(workForever);
    const first = start(provider);
    await first.working;
    first.stop();
    const stopped = await first;
    expect(stopped).toMatchObject({ end: { kind: 'interrupted' } });

    agent.script(() => 'Done.');
    const second = await start(provider, { session: stopped.session });
    const third = await start(provider, { session: second.session });
    expect(agent.calls[2].resumedSession).toBe(agent.calls[0].session);
    expect(third).toMatchObject({ usage: { inputTokens: 1000 }, session: { totals: { inputTokens: 2000 } } });
  });

  test('a session that the provider has lost is told apart', async () => {
    const { session } = await start(provider);
    agent.forgetSessions();
    expect(await start(provider, { session })).toMatchObject({
      end: { kind: 'session-lost' },
      session: undefined,
    });
  });

  test('success with denied tools shows the denials', async () => {
    agent.script(() => ({ denials: ['git push'] }));
    expect((await start(provider)).denials).toEqual([expect.stringContaining('git push')]);
  });

  test('a usage limit gives its reset time', async () => {
    const resetsAt = Date.now() + 5 * 3_600_000;
    agent.script(() => ({ fail: 'limit', resetsAt }));
    const { end } = await start(provider);
    expect(end.kind).toBe('limited');
    expect(end.resetsAt).toBeGreaterThanOrEqual(resetsAt);
    expect(end.resetsAt).toBeLessThanOrEqual(resetsAt + 60_000);
  });

  test.each([
    ['no-credit', 'blocked', /Add credit/],
    ['logged-out', 'blocked', /Run `(claude auth|codex) login`/],
    ['offline', 'unreachable', /connect/],
    ['crash', 'crashed', /exited with code 1[^]*The agent crashed/],
  ])('%s ends as %s, with nothing to go on in', async (fail, kind, message) => {
    agent.script(() => ({ fail }));
    expect(await start(provider)).toMatchObject({
      end: { kind, message: expect.stringMatching(message) },
      session: undefined,
    });
  });

  test('an answer that only talks about limits is an answer', async () => {
    agent.script(() => 'You’ve hit your usage limit. Quota exceeded. unexpected status 401, rate_limit 429');
    expect((await start(provider)).end).toEqual({ kind: 'answered' });
  });

  test('the check says what is billed, or how to log in', async () => {
    const check = (env = {}) =>
      checkProvider({ provider }, { ...place.settings, enabled: false }, { ...place.env, ...env });
    expect((await check()).billing).toMatch(/subscription/);
    agent.setLoggedIn(false);
    await expect(check()).rejects.toThrow(/not logged in\. Run `(claude auth|codex) login`/);
    expect((await check({ ANTHROPIC_API_KEY: 'made-up', CODEX_API_KEY: 'made-up' })).billing).toMatch(
      /API key/,
    );
  });
});

test('an agent that answers and never exits is ended, and counts as done', async () => {
  agent.script(() => ({ text: 'Finished.', hang: 'after-result' }));
  expect(await start('claude')).toMatchObject({ end: { kind: 'answered' }, text: 'Finished.' });
  expect(findProcess(agent.calls[0].pid)).toBeUndefined();
});

test.each([
  [{ silenceMs: 300 }, 'crashed', 'agent.silenceMinutes'],
  [{ timeoutMs: 300 }, 'timed-out', 'agent.timeoutMinutes'],
])('an agent that passes %j is ended, and the setting is named', async (limit, kind, setting) => {
  agent.script(workForever);
  const call = start('claude', limit);
  const { end } = await call;
  expect(end).toEqual({ kind, message: expect.stringContaining(setting) });
  expect((await start('claude', { folder: call.folder })).end.kind).toBe(kind);
});

test('a call that is read again gives the same events and result, with no second agent', async () => {
  agent.script(async (call) => {
    call.say('Working.');
    await second.working;
    return 'Finished.';
  });
  const first = start('claude');
  const second = start('claude', { folder: first.folder });
  const { agentMs: _, ...result } = await first;
  const third = start('claude', { folder: first.folder });

  expect(await second).toMatchObject(result);
  expect(await third).toMatchObject(result);
  expect(third.events).toEqual(first.events);
  expect(agent.calls).toHaveLength(1);
});

test('an agent that was killed has crashed; after a reboot, it was interrupted', async () => {
  agent.script(workForever);
  const call = start('claude');
  await call.working;
  process.kill(agent.calls[0].pid, 'SIGKILL');
  expect((await call).end.kind).toBe('crashed');

  const record = join(call.folder, 'record');
  writeFileSync(record, readFileSync(record, 'utf8').replace(bootId(), 'an-earlier-boot'));
  const again = await start('claude', { folder: call.folder });
  expect(again).toMatchObject({ end: { kind: 'interrupted' }, session: { id: agent.calls[0].session } });
});

test("a stop by folder clears the sandbox's placeholders, and keeps the user's own empty files", async () => {
  writeFileSync(join(place.worktree, '.profile'), '', { mode: 0o444 });
  agent.script((call) => {
    call.shell('touch .nojekyll; mkdir .claude; umask 222; touch .bashrc .claude/agents empty.txt');
    return workForever(call);
  });
  const call = start('claude');
  await call.working;
  await stopProcess(call.folder);

  expect(place.git(place.worktree, 'status', '--short')).toBe('?? .nojekyll\n?? .profile\n?? empty.txt\n');
  expect(existsSync(join(place.worktree, '.claude'))).toBe(false);
  expect((await call).end.kind).toBe('interrupted');
});

test("an agent gets the run's environment and its own login, and no other credential", async () => {
  process.env.ANTHROPIC_API_KEY = 'the-workers-key';
  Object.assign(place.env, {
    GH_TOKEN: 'a',
    SSH_AUTH_SOCK: 'b',
    CODEX_API_KEY: 'c',
    NPM_TOKEN: 'd',
    EDITOR: 'vi',
  });
  place.settings.passEnv = ['NPM_TOKEN'];
  await start('claude');
  await start('codex');
  delete process.env.ANTHROPIC_API_KEY;

  const watched = ['ANTHROPIC_API_KEY', 'GH_TOKEN', 'SSH_AUTH_SOCK', 'CODEX_API_KEY', 'NPM_TOKEN', 'EDITOR'];
  expect(agent.calls.map(({ env }) => watched.filter((name) => name in env))).toEqual([
    ['NPM_TOKEN', 'EDITOR'],
    ['CODEX_API_KEY', 'NPM_TOKEN', 'EDITOR'],
  ]);
});

test('events, digest and answer are redacted and bounded', async () => {
  place.env.DEPLOY_TOKEN = 'dummy-1234-secret';
  agent.script((call) => {
    call.tool('Bash', 'echo dummy-1234-secret', `${'x'.repeat(50_000)} dummy-1234-secret`);
    for (let step = 0; step < 200; step++) call.say(`Step ${step}. ${'word '.repeat(100)}`);
    return { text: 'It is dummy-1234-secret.', structured: { found: ['dummy-1234-secret'] } };
  });
  const call = start('claude');
  const result = await call;

  expect(JSON.stringify([result, call.events])).not.toContain('dummy-1234');
  expect(Math.max(...call.events.map((event) => JSON.stringify(event).length))).toBeLessThan(8200);
  expect(result.digest).toHaveLength(40);
  expect(result.digest.at(-1)).toEqual({ type: 'text', text: 'It is [redacted].' });
  expect(JSON.stringify(result.digest).length).toBeLessThan(8200);
});
