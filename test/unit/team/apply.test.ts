import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { takeBaseline } from '../../../src/adapters/git/baseline.ts';
import { applyResult } from '../../../src/adapters/team/apply.ts';
import { scratchFolder } from '../../support/scratch.ts';

type Entry = { kind: 'file' | 'program' | 'link'; text: string };
type Files = Record<string, Entry>;

const folder = scratchFolder();
process.env.LOCUS_HOME = join(folder, 'locus');
const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' };
fs.writeFileSync(
  join(folder, '.gitconfig'),
  '[user]\nname = Dev\nemail = dev@example.com\n[core]\nexcludesFile = ~/ignore\n',
);
fs.writeFileSync(join(folder, 'ignore'), '*.log\n');
afterAll(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

const file = (text: string): Entry => ({ kind: 'file', text });
const git = (cwd: string, ...args: string[]) =>
  execFileSync('git', args, { cwd, env, encoding: 'utf8' }).trim();

function setFiles(root: string, files: Files) {
  for (const name of fs.readdirSync(root))
    if (name !== '.git') fs.rmSync(join(root, name), { recursive: true });
  for (const [name, { kind, text }] of Object.entries(files)) {
    const path = join(root, name);
    fs.mkdirSync(dirname(path), { recursive: true });
    if (kind === 'link') fs.symlinkSync(text, path);
    else fs.writeFileSync(path, text, { encoding: 'latin1', mode: kind === 'program' ? 0o755 : 0o644 });
  }
}

function filesIn(root: string, prefix = ''): Files {
  const entries = fs
    .readdirSync(join(root, prefix), { withFileTypes: true })
    .filter(({ name }) => name !== '.git');
  return Object.assign(
    {},
    ...entries.map((entry) => {
      const name = join(prefix, entry.name);
      const path = join(root, name);
      if (entry.isDirectory()) return filesIn(root, name);
      if (entry.isSymbolicLink()) return { [name]: { kind: 'link', text: fs.readlinkSync(path) } };
      return {
        [name]: {
          kind: fs.statSync(path).mode & 0o100 ? 'program' : 'file',
          text: fs.readFileSync(path, 'latin1'),
        },
      };
    }),
  );
}

/** A checkout whose index holds `staged`, and a team's result that makes `theirs` of its working tree. */
async function teamRunOn(staged: Files, start: Files, theirs: Files) {
  const root = fs.mkdtempSync(join(folder, 'app-'));
  const other = fs.mkdtempSync(join(folder, 'team-'));
  const repository = { root, gitDir: join(root, '.git'), env };
  git(root, 'init', '--quiet', '--template=');
  setFiles(root, staged);
  git(root, 'add', '--all');
  setFiles(root, start);
  const index = () => fs.existsSync(join(root, '.git/index')) && fs.readFileSync(join(root, '.git/index'));
  const indexBefore = index();
  const base = await takeBaseline(repository);
  expect(filesIn(root)).toEqual(start);

  setFiles(other, theirs);
  const apart = { cwd: other, env: { ...env, GIT_DIR: repository.gitDir, GIT_INDEX_FILE: `${other}.index` } };
  const script = `git add --all --force && git commit-tree -p ${base} -m Work $(git write-tree)`;
  const head = execFileSync('sh', ['-c', script], apart).toString().trim();
  const apply = () =>
    applyResult(repository, { base, head }).finally(() => expect(index()).toEqual(indexBefore));
  return { root, apply };
}

const nested = (a: string, b: string) => a.startsWith(`${b}/`) || b.startsWith(`${a}/`);
const same = (a?: Entry, b?: Entry) => a?.kind === b?.kind && a?.text === b?.text;
const changed = (from: Files, to: Files) =>
  Object.keys({ ...from, ...to }).filter((name) => !same(from[name], to[name]));

function edited(files: Files, edits: { name: string; entry?: Entry; from?: string }[]): Files {
  return edits.reduce((all, { name, entry, from = '' }) => {
    const put = all[from] ?? entry;
    const kept = Object.entries(all).filter(
      ([other]) => other !== name && other !== from && !nested(name, other),
    );
    return { ...Object.fromEntries(kept), ...(put && { [name]: put }) };
  }, files);
}

const names = fc.constantFrom('a', 'a/b', 'a/c.log', 'd e', '-ü', 'f/g/h', 'f', 'x.log', 'y', 'z');
const entries = fc.oneof(
  fc.record({
    kind: fc.constantFrom('file', 'program'),
    text: fc.constantFrom('', 'one\n', 'two\r\n', 'caf\xE9', '\0\xFF\x01', '\0\x02'),
  }),
  fc.record({ kind: fc.constant('link'), text: fc.constantFrom('y', '../nowhere', 'f') }),
) as fc.Arbitrary<Entry>;
const edit = fc.record({
  name: names,
  entry: fc.option(entries, { nil: undefined }),
  from: fc.option(names, { nil: undefined, freq: 2 }),
});
const edits = (maxLength: number) => fc.array(edit, { minLength: Math.floor(maxLength / 2), maxLength });
const visible = (files: Files) =>
  Object.fromEntries(Object.entries(files).filter(([name]) => !name.endsWith('.log')));

test('apply gives the expected tree, or changes nothing', async () => {
  const outcomes = { applied: 0, refused: 0 };
  const property = fc.asyncProperty(
    edits(10),
    edits(3),
    edits(4),
    fc.option(edits(2), { freq: 3 }),
    async (first, dirt, work, later) => {
      const staged = edited({}, first);
      const start = edited(staged, dirt);
      const base = visible(start);
      const theirs = edited(base, work);
      // git would carry an edit along with a rename, which has a test of its own.
      const isRenamed = (name: string, files: Files) =>
        !files[name] && Object.values(files).some(({ text }) => text === base[name]?.text);
      const mine = edited(start, later ?? []);
      const [ofTeam, ofUser] = [changed(base, theirs), changed(base, mine)];
      fc.pre(
        !ofTeam.some((name) => ofUser.includes(name) && (isRenamed(name, theirs) || isRenamed(name, mine))),
      );
      const { root, apply } = await teamRunOn(staged, start, theirs);
      setFiles(root, mine);
      const refusal = await apply().then(
        () => undefined,
        (error) => error.message,
      );

      // Where both changed one file, git takes the mode from the side that changed it, and likewise the text.
      const pick = (name: string, key: keyof Entry) =>
        (theirs[name][key] === base[name]?.[key] ? (mine[name] ?? theirs[name]) : theirs[name])[key];
      const expected = { ...mine };
      for (const name of ofTeam) {
        if (theirs[name]) expected[name] = { kind: pick(name, 'kind'), text: pick(name, 'text') } as Entry;
        else delete expected[name];
      }
      const folderOf = (name: string) => name.split('/')[0];
      const meet = ofTeam.some((name) => ofUser.some((other) => folderOf(name) === folderOf(other)));
      expect(refusal ?? 'Nothing was changed').toContain('Nothing was changed');
      expect(Boolean(refusal) && !meet).toBe(false);
      expect(filesIn(root)).toEqual(refusal ? mine : expected);
      outcomes[refusal ? 'refused' : 'applied']++;
    },
  );
  await fc.assert(property, { seed: 6, numRuns: Number(process.env.LOCUS_PROPERTY_RUNS ?? 40) });
  expect(Math.min(outcomes.applied, outcomes.refused)).toBeGreaterThan(3);
});

test("an edit made since the run began follows the team's rename, and a second apply does nothing", async () => {
  const start = { old: file('1\n2\n3\n4\n5\n6\n') };
  const { root, apply } = await teamRunOn(start, start, { new: file('1\n2\n3\n4\n5\nsix\n') });
  setFiles(root, { old: file('one\n2\n3\n4\n5\n6\n') });
  await apply();
  expect(filesIn(root)).toEqual({ new: file('one\n2\n3\n4\n5\nsix\n') });
  expect(await apply()).toEqual([]);
});

test('an edit that the user hid from git is not overwritten', async () => {
  const start = { a: file('1\n'), b: file('1\n') };
  const { root } = await teamRunOn(start, start, start);
  const repository = { root, gitDir: join(root, '.git'), env };
  const base = await takeBaseline(repository);
  setFiles(root, { a: file('team\n'), b: file('team\n') });
  const head = await takeBaseline(repository);
  git(root, 'update-index', '--assume-unchanged', 'b');
  setFiles(root, { ...start, b: file('hidden\n') });
  await expect(applyResult(repository, { base, head })).rejects.toThrow("'b' not uptodate");
  expect(filesIn(root)).toEqual({ ...start, b: file('hidden\n') });
});

test('a write that fails half-way is undone', async () => {
  const start = { '.gitattributes': file('z filter=broken\n'), a: file('1\n'), gone: file('2\n') };
  const { root, apply } = await teamRunOn(
    start,
    start,
    edited(start, [
      { name: 'a', entry: file('team\n') },
      { name: 'gone/new', entry: file('new\n') },
      { name: 'z', entry: file('last\n') },
    ]),
  );
  fs.appendFileSync(join(root, '.git/config'), '[filter "broken"]\nsmudge = false\nclean = cat\nrequired\n');
  await expect(apply()).rejects.toThrow('Your files are as they were');
  expect(filesIn(root)).toEqual(start);
});

test('the baseline of a linked worktree is that worktree', async () => {
  const { root } = await teamRunOn({ a: file('1\n') }, { a: file('1\n') }, {});
  git(root, 'commit', '--quiet', '-m', 'First');
  const linked = `${root}-linked`;
  git(root, 'worktree', 'add', '--quiet', linked);
  setFiles(linked, { 'kept.log': file('2\n') });
  git(linked, 'add', '--force', 'kept.log');
  const baseline = await takeBaseline({ root: linked, gitDir: join(root, '.git'), env });
  expect(git(root, 'ls-tree', '--name-only', baseline)).toBe('kept.log');
});
