// No Docker engine runs here: a stand-in records each command line, and runs the entry point on the host.
import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { callAgent } from '../../../src/adapters/agents/call.ts';
import { checkSandbox } from '../../../src/adapters/agents/check.ts';
import { stopProcess } from '../../../src/adapters/process/stop.ts';
import { runCommand } from '../../../src/adapters/sandbox/command.ts';
import { createConfinement, writeFiles } from '../../support/confinement.ts';
import { startScriptedAgent } from '../../support/scripted-agent.ts';

const standIn = `#!/bin/sh
{ printf '%s\\0' "$@"; echo; } >> "$HOME/docker.log"
[ -e "$HOME/docker.fault" ] && cat "$HOME/docker.fault" >&2 && exit 125
[ "$1" = run ] || exit 0
while [ "$1" != tools:1 ]; do [ "$1" = --entrypoint ] && program=$2; shift; done
shift; exec "$program" "$@"
`;

const signal = new AbortController().signal;
let place;
let agent;

beforeEach(async () => {
  place = createConfinement();
  agent = await startScriptedAgent(join(place.base, 'agent'));
  writeFiles(agent.binFolder, { docker: standIn });
  chmodSync(join(agent.binFolder, 'docker'), 0o755);
  writeFiles(place.home, { '.codex/auth.json': '{}', '.ssh/id': '' });
  Object.assign(place.env, {
    PATH: `${agent.binFolder}:${place.env.PATH}`,
    GH_TOKEN: 'dummy-gh',
    CODEX_API_KEY: 'dummy-key',
  });
  Object.assign(place.settings, { kind: 'docker', image: 'tools:1' });
});

afterEach(async () => {
  await agent.close();
  rmSync(place.base, { recursive: true });
});

const commandLines = () =>
  readFileSync(join(place.home, 'docker.log'), 'utf8')
    .split('\0\n')
    .slice(0, -1)
    .map((line) => line.split('\0'));
const valuesOf = (flag, args) => args.filter((_, index) => args[index - 1] === flag);
const bind = (path, flags = '') => `type=bind,source=${path},target=${path}${flags}`;
const request = () => ({ folder: place.newFolder(), confinement: place.confinement, timeoutMs: 60_000 });
const call = (more) =>
  callAgent(
    { ...request(), route: { provider: 'codex' }, prompt: 'Go', silenceMs: 60_000, ...more },
    { signal },
  );

test("an agent's container gets its worktree and login, and a stop removes it", async () => {
  agent.script(() => ({ hang: 'silent' }));
  const folder = place.newFolder();
  const result = call({ folder, access: 'write' });
  await agent.started();
  await stopProcess(folder);
  expect((await result).end.kind).toBe('interrupted');

  const [run, remove] = commandLines();
  expect(valuesOf('--mount', run)).toEqual([
    bind(place.worktree),
    expect.stringContaining('/cache/packages/'),
    bind(`${place.worktree}/.git`, ',readonly'),
    bind(place.gitDir, ',readonly'),
    bind(`${folder}/inputs`, ',readonly'),
    expect.stringMatching(/\/containers\/\w+,target=\/home\/locus$/),
    `type=bind,source=${place.home}/.codex/auth.json,target=/home/locus/.codex/auth.json`,
  ]);
  expect(valuesOf('--env', run)).toContain('CODEX_API_KEY');
  expect(run.join(' ')).toMatch(/--cap-drop ALL --security-opt no-new-privileges/);
  expect(run.join(' ')).not.toMatch(/GH_TOKEN|dummy/);
  expect(remove).toEqual(['rm', '--force', ...valuesOf('--name', run)]);
});

test('a read-only call gets no writable part of the project', async () => {
  await call({ access: 'read' });
  const writable = valuesOf('--mount', commandLines()[0]).filter((mount) => !mount.endsWith(',readonly'));
  expect(writable.filter((mount) => !mount.includes('target=/home/locus'))).toEqual([]);
});

test("a command's container gets no login, and a path with a comma stays one path", async () => {
  writeFiles(place.base, { 'a,b/file': '' });
  const more = {
    confined: true,
    command: 'test "$SLOT" = 2',
    extraEnv: { SLOT: '2' },
    writePaths: [`${place.base}/a,b`],
  };
  expect(await runCommand({ ...request(), ...more }, { signal })).toMatchObject({ passed: true });

  const [run] = commandLines();
  expect(run.join(' ')).not.toMatch(/auth\.json|API_KEY|containers/);
  expect(run).toContain(`type=bind,"source=${place.base}/a,b","target=${place.base}/a,b"`);
});

test('asked for and unavailable is an error that names the fix', async () => {
  const check = (settings = {}) =>
    checkSandbox({ provider: 'codex' }, { ...place.settings, ...settings }, place.env);
  await expect(check()).resolves.toBeUndefined();
  await expect(check({ image: undefined })).rejects.toThrow('Set sandbox.image');
  writeFiles(place.home, { 'docker.fault': 'Error response from daemon: No such image: tools:1' });
  await expect(check()).rejects.toThrow('docker pull tools:1');

  writeFiles(place.home, { 'docker.fault': 'Cannot connect to the Docker daemon' });
  await expect(check()).rejects.toThrow('start Docker');
  expect((await call({ access: 'write' })).end).toMatchObject({ kind: 'blocked' });
  await expect(runCommand({ ...request(), confined: true, command: 'true' }, { signal })).rejects.toThrow(
    'The sandbox',
  );
});
