import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { openCheckout } from '../support/checkout.ts';
import { openWorld } from '../support/worlds.ts';

test('init writes what it finds and creates the labels, and a second init loses nothing', async () => {
  const world = await openWorld({ files: { 'go.mod': 'module app\n' } });
  const first = await world.locus('init');
  expect(first).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/default branch main; [1-9]\d+ labels created/),
  });
  expect(JSON.parse(readFileSync(join(world.root, '.locus/settings.json'), 'utf8'))).toMatchObject({
    $schema: './settings.schema.json',
    commands: { verify: 'go test ./...' },
  });
  world.write('.git/info/exclude', '');
  expect(world.git('status', '--short', '-uall')).not.toContain('config.json');

  await world.locus('config', 'set', '--team', 'commands.verify', 'make ci');
  world.write('.locus/LOCUS.md', 'Ours');
  world.git('add', '.');
  world.git('commit', '-m', 'Set up Locus');
  expect((await world.locus('init')).stdout).toContain('0 labels created');
  expect(world.git('status', '--short')).toBe('');
});

test('init with no remote, and with .locus/ ignored, names both fixes', async () => {
  const { exitCode, stdout } = await openCheckout({ '.gitignore': '# Locus\n.locus/\n' }).locus('init');
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/Remove line 2 of .gitignore[^]*git remote add origin/);
});

test('doctor passes in a working project, and goes on past a fault', async () => {
  const world = await openWorld({ settings: { sandbox: { enabled: false } } });
  expect(await world.locus('doctor')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('logged in as'),
  });
  world.write('.locus/settings.json', '{');
  const { exitCode, stdout } = await world.locus('doctor');
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/✗ Project +.locus\/settings.json, line 1[^]*✓ Provider/);
});

test('config set mends a wrong value and keeps the rest of the file', async () => {
  const saved =
    '\uFEFF{\r\n\t// Mine\r\n\t"agent": {\r\n\t\t"maxParallel": "many",\r\n\t\t"old": 1\r\n\t}\r\n}\r\n';
  const { locus, read } = openCheckout({ '.locus/config.json': saved });
  expect((await locus('config', 'set', 'agent.maxParallel', '4')).stdout).toBe(
    'Set agent.maxParallel to 4 in .locus/config.json.',
  );
  expect(read('.locus/config.json')).toBe(saved.replace('"many"', '4'));
  expect((await locus('config', 'set', '--team', 'agent.maxParallel', '8')).stderr).toContain(
    'config.json still wins',
  );
  await locus('config', 'unset', 'agent.maxParallel');
  expect((await locus('config', 'get', 'agent.maxParallel')).stdout).toBe('8');

  await locus('config', 'set', 'sandbox.allowHosts', 'a.example.com, b.example.com');
  await locus('config', 'set', 'commands.verify', 'true');
  expect(JSON.parse((await locus('config', 'show', '--json')).stdout)).toMatchObject({
    sandbox: { allowHosts: ['a.example.com', 'b.example.com'] },
    commands: { verify: 'true' },
  });
});

test.each([
  ['agent.maxParallel', '0', 'expected number to be >=1'],
  ['maxparallel', '2', 'Try one of agent.maxParallel'],
])('config set %s %s is refused', async (key, value, message) => {
  const { locus, git } = openCheckout();
  expect(await locus('config', 'set', key, value)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
  expect(git('status', '--short')).toBe('');
});

test('bash completes commands, flags and their values', async () => {
  const { stdout: script } = await openCheckout().locus('completion', 'bash');
  const complete = async (...words: string[]) => {
    const press = 'COMP_WORDS=(locus "$@"); COMP_CWORD=$#; _locus locus "${!#}"; echo "${COMPREPLY[*]}"';
    return (await execa('bash', ['-s', '--', ...words], { input: `${script}\n${press}` })).stdout;
  };
  expect(await complete('mem')).toBe('memory');
  expect(await complete('e', 'sessions', 'd')).toBe('delete');
  expect(await complete('memory', 'list', '-c', 'de')).toBe('decisions debugging');
  expect(await complete('exec', '--model', 'sessions', '--j')).toBe('--json-stream');
});
