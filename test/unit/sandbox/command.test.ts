import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readRecord } from '../../../src/adapters/process/folder.ts';
import { listProcesses } from '../../../src/adapters/process/identity.ts';
import { runCommand } from '../../../src/adapters/sandbox/command.ts';
import { createConfinement, fileAppears, writeFiles } from '../../support/confinement.ts';
import { startMockRegistry } from '../../support/mock-registry.ts';
import { describeIsolated } from '../../support/isolated.ts';

let place;

beforeEach(() => void (place = createConfinement()));
afterEach(() => rmSync(place.base, { recursive: true }));

function run(command, more = {}, signal = new AbortController().signal) {
  const request = {
    folder: place.newFolder(),
    confinement: place.confinement,
    confined: true,
    timeoutMs: 60_000,
  };
  return runCommand({ ...request, command, ...more }, { signal });
}

test('unconfined, a command runs as the user would run it, and its output is redacted and bounded', async () => {
  place.env.GH_TOKEN = 'dummy-1234-value';
  const command = 'touch ../outside; seq 100000; echo "$GH_TOKEN $SLOT" >&2; cat; exit 1';
  const { passed, output } = await run(command, { confined: false, extraEnv: { SLOT: '2' }, stdin: 'input' });

  expect(passed).toBe(false);
  expect(output).toMatch(/cut\]\n[^]*100000\n\[redacted\] 2\ninput$/);
  expect(output.length).toBeLessThan(16 * 1024);
  expect(existsSync(join(place.base, 'outside'))).toBe(true);
});

describeIsolated('in the sandbox (needs Linux namespaces)', () => {
  test('a command gets its text, stdin and a temporary folder, and sees the worktree as it is', async () => {
    const command = `cat; echo 'a "b" $c !d' "$SLOT"; mktemp >/dev/null && git status --short`;
    expect(await run(command, { stdin: 'in\n', extraEnv: { SLOT: '2' } })).toMatchObject({
      passed: true,
      output: 'in\na "b" $c !d 2\n',
    });
    expect(readdirSync(join(place.base, 'locus/cache/tmp'))).toEqual([]);
  });

  test("other users' stale sockets do not block a command, and it leaves none of its own", async () => {
    place.env.TMPDIR = join(place.base, 'shared');
    // A folder stands for another user's socket: it cannot be unlinked either, even by root.
    const { pid: last } = spawnSync('true');
    for (let pid = last; pid < last + 2000; pid++)
      mkdirSync(join(place.env.TMPDIR, `srt-mux-${pid}-0.sock`), { recursive: true });

    const folder = place.newFolder();
    const running = run('touch started; until [ -e go ]; do sleep 0.02; done', { folder });
    await Promise.race([running, fileAppears(join(place.worktree, 'started'))]);
    const sockets = readRecord(folder).leftovers.scratch.at(-1);
    const made = readdirSync(sockets);
    writeFiles(place.worktree, { go: '' });

    expect(await running).toMatchObject({ passed: true });
    expect(made).toContainEqual(expect.stringMatching(/^srt-mux-/));
    expect(existsSync(sockets)).toBe(false);
  });

  test("a command runs when the user's TMPDIR is too long to hold a socket", async () => {
    place.env.TMPDIR = join(place.base, 'long'.repeat(30));
    mkdirSync(place.env.TMPDIR);
    expect(await run('mktemp')).toMatchObject({ passed: true });
  });

  test('a timeout, a stop and a signal from outside are never a pass', async () => {
    expect(await run('sleep 600', { timeoutMs: 600 })).toMatchObject({
      passed: false,
      timedOut: true,
      interrupted: false,
    });

    const stop = new AbortController();
    const stopped = run('touch one; sleep 600', {}, stop.signal);
    await fileAppears(join(place.worktree, 'one'));
    stop.abort();
    expect(await stopped).toMatchObject({ passed: false, interrupted: true });

    const folder = place.newFolder();
    const signalled = run('touch two; sleep 600', { folder });
    await fileAppears(join(place.worktree, 'two'));
    process.kill(listProcesses().find(({ parent }) => parent === readRecord(folder).pid).pid, 'SIGTERM');
    expect(await signalled).toMatchObject({ passed: false, interrupted: true });
  });

  test('each refusal names the setting that lifts it', async () => {
    const registry = await startMockRegistry({ greet: '' });
    place.env.NPM_TOKEN = 'dummy';
    const commands = ['touch ~/notes', `curl --fail-with-body -s ${registry.url}/greet`, ': "${NPM_TOKEN?}"'];
    const refused = await Promise.all(commands.map((command) => run(command)));
    expect(refused.map(({ hint }) => /sandbox\.\w+/.exec(hint)?.[0])).toEqual([
      'sandbox.writePaths',
      'sandbox.allowHosts',
      'sandbox.passEnv',
    ]);
    expect(registry.requests).toEqual([]);

    Object.assign(place.settings, {
      writePaths: ['~'],
      allowHosts: [new URL(registry.url).host],
      passEnv: ['NPM_TOKEN'],
    });
    expect(await run(commands.join(' && '))).toMatchObject({ passed: true });
    await registry.close();
  });

  test('settings that hold a token are hidden, and their other lines stay in force', async () => {
    writeFiles(place.home, {
      '.npmrc': 'save-exact=true\n//example.invalid/:_authToken=PLANTED\n',
      '.gitconfig': '[user]\nname = Test\n[url "https://me:PLANTED@example.invalid/"]\ninsteadOf = x\n',
      '.zshrc': 'export GH_TOKEN=PLANTED\n',
      '.aws/credentials': 'PLANTED',
    });
    writeFiles(place.root, {
      '.env': 'PLANTED',
      'app/[id]/.env': 'PLANTED',
      '.locus/config.json': 'PLANTED',
    });
    const files = `~/.npmrc ~/.gitconfig ~/.zshrc ~/.aws/* ${place.root}/.env ${place.root}/app/*/.env ${place.root}/.locus/*`;
    const { output } = await run(`cat ${files} "$npm_config_userconfig"; git config --list`);
    expect(output).toMatch(/save-exact=true[^]*user.name=Test/);
    expect(output).not.toContain('PLANTED');
  });

  test("a token in a remote's URL is hidden, and git's failure says so", async () => {
    place.git(place.root, 'remote', 'add', 'origin', 'https://me:PLANTED@example.invalid/a.git');
    const { output, hint } = await run(`cat ${place.gitDir}/config; git remote -v`);
    expect(output).not.toContain('PLANTED');
    expect(hint).toContain('credential helper');
  });

  test('a command cannot change what git runs, however wide its write paths', async () => {
    const files = [
      `${place.worktree}/.git`,
      `${place.gitDir}/config`,
      `${place.gitDir}/hooks/pre-push`,
      `${place.base}/open`,
    ];
    await run(`for file in ${files.join(' ')}; do echo PLANTED >> $file; done`, { writePaths: [place.base] });
    const changed = files.filter(
      (file) => existsSync(file) && readFileSync(file, 'utf8').includes('PLANTED'),
    );
    expect(changed).toEqual([`${place.base}/open`]);
  });
});
