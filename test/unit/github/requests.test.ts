import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import { checkLogin } from '../../../src/adapters/github/facts.ts';
import { checkGhVersion, expectPost } from '../../../src/adapters/github/gh.ts';
import { queryRepository } from '../../../src/adapters/github/graphql.ts';
import { ensureLabels } from '../../../src/adapters/github/labels.ts';
import { errands } from '../../../src/adapters/process/errands.ts';
import { LocusError, TransientError } from '../../../src/domain/errors.ts';
import { connect } from '../../support/github/connect.ts';

const { jest } = import.meta;
afterEach(() => jest.restoreAllMocks());

/** The message of a failure that no retry would mend. */
async function finalMessage(promise) {
  const error = await promise.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(LocusError);
  expect(error).not.toBeInstanceOf(TransientError);
  return error.message;
}

test('what only a person can mend names its fix', async () => {
  const { fake, github, folder } = await connect();
  const withEnv = (env) => ({ ...github, env: { ...github.env, ...env } });
  expect(await finalMessage(checkLogin(withEnv({ PATH: folder })))).toContain('gh) is not installed');
  expect(await finalMessage(checkLogin(withEnv({ GH_TOKEN: 'revoked' })))).toContain('gh auth login');
  expect(
    await finalMessage(checkLogin({ ...github, repository: { ...fake.repository, name: 'gone' } })),
  ).toContain('no repository acme/gone');
  fake.collaborators.dev = 'read';
  expect(await finalMessage(ensureLabels(github))).toContain('may write to acme/app');
  fake.logOut();
  expect(await finalMessage(checkLogin(github))).toContain('gh auth login');
});

test('a 502, a lost connection and a timeout inside GitHub pass by themselves', async () => {
  const { fake, github } = await connect();
  fake.fail('query');
  fake.loseReply('query');
  fake.intercept('query', () => ({
    status: 200,
    body: { errors: [{ message: 'Something went wrong while executing your query.' }] },
  }));
  for (let i = 0; i < 3; i++) await expect(checkLogin(github)).rejects.toThrow(TransientError);
  expect(await checkLogin(github)).toMatchObject({ viewer: 'dev' });
  expect(fake.requests).toHaveLength(4);
});

test('a Retry-After is one pause for every call, for that long', async () => {
  const { fake, github } = await connect();
  // In the past, so that the pause is over for the tests that follow.
  const now = jest.spyOn(Date, 'now').mockReturnValue(0);
  fake.rateLimit('query', 30);
  await expect(checkLogin(github)).rejects.toMatchObject({ retryAfterMs: 30_000 });
  const startedAhead = jest.spyOn(errands, 'expect');
  expectPost(github, 'graphql');
  expect(startedAhead).not.toHaveBeenCalled();
  now.mockReturnValue(20_000);
  await expect(ensureLabels(github)).rejects.toMatchObject({ retryAfterMs: 10_000 });
  expect(fake.requests).toHaveLength(1);

  now.mockReturnValue(30_000);
  fake.intercept('query', () => ({
    status: 200,
    headers: {
      Date: new Date(1e12).toUTCString(),
      'X-RateLimit-Remaining': '0',
      'X-RateLimit-Reset': String(1e9 + 600),
    },
    body: { errors: [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded' }] },
  }));
  await expect(checkLogin(github)).rejects.toMatchObject({ retryAfterMs: 600_000 });
});

test("the user's settings for colour and tracing do not garble an answer", async () => {
  const { github } = await connect();
  const env = { ...github.env, CLICOLOR_FORCE: '1', GH_FORCE_TTY: '1', GH_DEBUG: 'api' };
  expect(await checkLogin({ ...github, env })).toMatchObject({ viewer: 'dev' });
});

test('a gh that is too old is named', async () => {
  const { github, folder } = await connect();
  expect(await checkGhVersion(github.env)).toMatch(/^\d+\.\d+\.\d+$/);
  writeFileSync(join(folder, 'gh'), '#!/bin/sh\necho gh version 2.4.0', { mode: 0o755 });
  expect(await finalMessage(checkGhVersion({ PATH: folder }))).toContain(
    'needs gh 2.23.0 or later, and found 2.4.0',
  );
});

describe('the fake', () => {
  test.each([
    ['colour', 'Cannot query field "colour"'],
    ['issues(first: 101) { nodes { id } }', 'from 1 to 100'],
    ['issues { nodes { id } }', 'from 1 to 100'],
    [
      'milestones(first: 100) { nodes { issues(first: 100) { nodes { labels(first: 50) { nodes { id } } } } } }',
      '510100 possible nodes',
    ],
  ])('refuses %s', async (fields, message) => {
    const { github } = await connect();
    await expect(queryRepository(github, fields, z.unknown())).rejects.toThrow(message);
  });

  test('holds a request until it is released', async () => {
    const { fake, github } = await connect();
    const held = fake.hold('createLabel');
    const labelling = ensureLabels(github);
    await held.reached;
    expect(fake.labels).toEqual([]);
    held.release();
    await fake.until(() => fake.labels.length > 0);
    expect(await labelling).toContain('locus:auto');
  });

  test.each([0, 10])("serves git at GitHub's address, with a latency of %i ms", async (latencyMs) => {
    const { fake, github, folder } = await connect({ latencyMs });
    const git = execa({ cwd: fake.remote.clone(join(folder, 'clone')), env: github.env, extendEnv: false });
    fake.addPullRequest({ head: 'topic' });
    const head = fake.remote.commit({ 'more.txt': 'More' }, { branch: 'topic' });
    await git`git fetch origin refs/pull/1/head`;
    await git`git push origin FETCH_HEAD:refs/heads/copy`;
    expect(fake.remote.oid('copy')).toBe(head);
    expect((await git`git config remote.origin.url`).stdout).toBe('https://github.com/acme/app.git');
  });
});
