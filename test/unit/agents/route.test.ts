import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import fc from 'fast-check';
import * as z from 'zod';
import { checkProvider } from '../../../src/adapters/agents/check.ts';
import { inlineToml } from '../../../src/adapters/agents/codex/settings.ts';
import { resolveRoute } from '../../../src/adapters/agents/route.ts';
import { strictJsonSchema } from '../../../src/domain/answer-schema.ts';
import { sandboxSchema, settingsSchema } from '../../../src/domain/settings.ts';
import { writeFiles } from '../../support/confinement.ts';
import { scratchFolder } from '../../support/scratch.ts';

let home;
beforeEach(() => {
  home = scratchFolder();
  process.env.LOCUS_HOME = join(home, 'locus');
});
afterEach(() => rmSync(home, { recursive: true }));

function machineWith(programs: Record<string, string>) {
  for (const [name, script] of Object.entries(programs)) {
    writeFiles(home, { [name]: `#!/bin/sh\n${script}` });
    chmodSync(join(home, name), 0o755);
  }
  return { PATH: home, HOME: home };
}

const route = (ai, flags, programs = { claude: '', codex: '' }) =>
  resolveRoute(settingsSchema.parse({ ai }), flags, machineWith(programs));

test.each([
  [{}, {}, { provider: 'claude' }],
  [{ model: 'gpt-5.5' }, {}, { provider: 'codex', model: 'gpt-5.5' }],
  [{ provider: 'codex' }, { model: 'opus' }, { provider: 'claude', model: 'opus' }],
  [{ provider: 'codex' }, { model: 'local-7b' }, { provider: 'codex', model: 'local-7b' }],
  [{ model: 'opus' }, { provider: 'codex' }, { provider: 'codex' }],
])('settings %j and flags %j give %j', (ai, flags, expected) => {
  expect(route(ai, flags)).toEqual(expected);
});

test('the first installed provider is the default, and each fault names its fix', () => {
  expect(() => route({}, {}, {})).toThrow(/No agent CLI is installed. Run `npm install/);
  expect(route({}, {}, { codex: '' })).toEqual({ provider: 'codex' });
  expect(() => route({}, { provider: 'claude' }, {})).toThrow(/claude is not installed. Run `npm install/);
  expect(() => route({ provider: 'other' }, {})).toThrow('There is no provider "other". Use claude or codex');
});

describe('the check before a paid call', () => {
  const tools = { claude: '', codex: '', bwrap: '', socat: '', rg: '', 'sandbox-exec': '' };
  const check = (provider, programs, sandbox = {}) =>
    checkProvider({ provider }, sandboxSchema.parse(sandbox), machineWith(programs));
  const refuses = 'echo "No permissions to create a namespace" >&2; exit 1';

  (process.platform === 'linux' ? test : test.skip)('names the packages that Linux lacks', async () => {
    await expect(check('claude', { claude: '', rg: '' })).rejects.toThrow(
      /Install bubblewrap, socat, or pass --no-sandbox/,
    );
  });

  test('fails where a sandbox cannot start, unless it is off', async () => {
    const broken = { ...tools, bwrap: refuses, 'sandbox-exec': refuses };
    await expect(check('claude', broken)).rejects.toThrow(/sandbox cannot start: No permissions/);
    await expect(check('claude', broken, { enabled: false })).resolves.toBeDefined();
    await expect(check('codex', { ...tools, codex: `[ $1 = login ] || { ${refuses}; }` })).rejects.toThrow(
      /sandbox cannot start/,
    );
  });

  test.each(['*', 'https://example.com', 'intranet', 'example.com:99999'])(
    'refuses %s as a host',
    async (host) => {
      await expect(check('claude', tools, { allowHosts: [host] })).rejects.toThrow(
        'sandbox.allowHosts holds',
      );
    },
  );

  test.each([
    [
      'claude',
      '.claude/settings.json',
      '\uFEFF{\r\n"apiKeyHelper": "pass show key"\r\n}\r\n',
      'an API key (apiKeyHelper)',
    ],
    [
      'claude',
      '.claude/settings.json',
      '{"env":{"CLAUDE_CODE_USE_BEDROCK":1}}',
      'your Amazon Bedrock account',
    ],
    ['codex', '.codex/config.toml', '\uFEFFmodel_provider = "ollama"\r\n', 'the model provider "ollama"'],
  ])("reads the billing from %s's own settings: %#", async (provider, file, text, billing) => {
    writeFiles(home, { [file]: text });
    expect(await check(provider, tools)).toEqual({ billing });
    writeFiles(home, { [file]: '{ broken' });
    await expect(check(provider, tools)).rejects.toThrow(/Mend that file/);
  });
});

test("any path or name stays one value in Codex's settings", () => {
  const text = fc.string({ unit: fc.constantFrom(...'a ."\'\\\n\t=#{}é\u007F\u0001'.split('')) });
  const property = fc.property(text, text, (key, value) => {
    expect(parse(`setting=${inlineToml({ [key]: [value] })}`)).toEqual({ setting: { [key]: [value] } });
  });
  fc.assert(property, { seed: 1 });
});

test("an answer's schema is in the strict form that both providers take", () => {
  const step = z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('a') }),
    z.object({ kind: z.literal('b') }),
  ]);
  const strict = { additionalProperties: false, required: ['kind'] };
  expect(strictJsonSchema(z.looseObject({ step, note: z.string().default('') }))).toMatchObject({
    $schema: expect.stringContaining('draft-07'),
    required: ['step', 'note'],
    additionalProperties: false,
    properties: { step: { anyOf: [strict, strict] } },
  });
});
