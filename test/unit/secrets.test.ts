import fc from 'fast-check';
import { createRedactor, secretValues } from '../../src/domain/secrets.ts';

const redact = createRedactor(
  { DEPLOY_TOKEN: 'dummy-1234-value', DB_PASSWORD: 'postgres', API_KEY: 'true' },
  ['extra-5678-value'],
);
const keyLine = 'QUJD'.repeat(16);
const key = ['-----BEGIN OPENSSH PRIVATE', 'KEY-----'].join(' ');

test.each([
  ['use dummy-1234-value, extra-5678-value', 'use [redacted], [redacted]'],
  [`token=ghp_${'a1'.repeat(18)}.`, 'token=[redacted].'],
  [`"sk-ant-${'a1-'.repeat(10)}z"`, '"[redacted]"'],
  ['https://me:hunter2-hunter2@example.com/a.git', 'https://me:[redacted]@example.com/a.git'],
  [`a ${key}\n${keyLine}\nQQ==\n-----END OPENSSH PRIVATE KEY----- b`, 'a [redacted] b'],
  [`${key}\\n${keyLine}\\n${keyLine} and it was cut`, '[redacted] and it was cut'],
])('a secret is hidden: %#', (text, expected) => {
  expect(redact(text)).toBe(expected);
});

test.each([
  'postgres://postgres:postgres@localhost:5432/app is true',
  `commit ${'0123456789'.repeat(4)} of task-runner-with-a-very-long-name-indeed`,
  `A key file starts with ${key} and is secret.`,
  'git@example.com:owner/repo.git and http://localhost:3000/@scope/name',
])('ordinary text stays: %s', (text) => {
  expect(redact(text)).toBe(text);
});

test('only values that could be nothing else count as secrets', () => {
  const env = {
    GH_TOKEN: 'dummy-1234-value',
    DATABASE_URL: 'postgres://app:s3cr3t-passw0rd@db/app',
    MAX_TOKENS: '100000000',
    SSH_AUTH_SOCK: '/run/user/1000/agent',
    TOKEN_FILE: 'tokens/v2.json',
    PWD: '/home/me/app2',
    GIT_AUTHOR_NAME: 'Someone With 2 Names',
    NEXT_PUBLIC_API_KEY: 'shown-1234-anyway',
  };
  expect(secretValues(env)).toEqual([
    { name: 'GH_TOKEN', value: 'dummy-1234-value' },
    { name: 'DATABASE_URL', value: 's3cr3t-passw0rd' },
  ]);
});

test('a secret never survives, whatever surrounds it', () => {
  const property = fc.property(fc.string(), fc.string(), (before, after) => {
    expect(redact(`${before}dummy-1234-value${after}`)).not.toContain('dummy-1234-value');
  });
  fc.assert(property, { seed: 1 });
});

test.each([`${key}\n`, '://a:', 'eyJaaaaaaaa-', 'sk-', 'a'])('megabytes of %j pass through', (piece) => {
  const text = piece.repeat(2_000_000 / piece.length);
  expect(redact(text)).toHaveLength(text.length);
});
