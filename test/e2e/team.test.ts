import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { writeFiles } from '../support/confinement.ts';
import { isolatedTest } from '../support/isolated.ts';
import { startMockModel } from '../support/mock-model.ts';
import { dispatched, pixel, reviewed, scriptTeam, teamJob } from '../support/team.ts';
import { cli, until, type World } from '../support/world.ts';
import { openWorld } from '../support/worlds.ts';

const teams = (more = '') => `
teams:
  web:
    dispatcher: boss
    leadWriter: lead
    reviewer: critic
    members:
      boss: { role: Plans., provider: claude }
      scout: { role: Reads., provider: codex, model: gpt-5.5, instructions: Quote your sources. }
      lead: { role: Writes., provider: codex, access: write }
      coder: { role: Writes too., model: sonnet, access: write, instructions: Keep it small. }
      critic: { role: Reviews., provider: claude }
    ${more}
`;

const read = (folder: string, path: string) => readFileSync(join(folder, path), 'utf8');
const runOf = ({ stdout }: { stdout: string }) => JSON.parse(stdout).runs[0];

/** All that is the user's in git, beside their files. */
const gitState = ({ root, git }: World) => ({
  index: readFileSync(join(root, '.git/index')),
  refs: git('for-each-ref', 'refs/heads', 'refs/stash'),
});

isolatedTest(
  'the real claude and codex take a request with an image, on a dirty tree, through approval to apply (needs Linux namespaces)',
  async () => {
    const model = await startMockModel();
    const world = await openWorld({
      files: {
        '.locus/teams.yaml': teams(),
        '.gitignore': '*.log\n',
        'unstaged.txt': 'old\n',
        'gone.txt': 'x\n',
      },
    });
    try {
      writeFiles(world.home, model.homeFiles);
      world.env.PATH = model.path(world.env.PATH);
      world.git('remote', 'remove', 'origin');
      for (const name of ['staged.txt', 'unstaged.txt', 'untracked.txt', 'ignored.log'])
        world.write(name, `${name}\n`);
      world.git('add', 'staged.txt');
      rmSync(join(world.root, 'gone.txt'));
      const image = join(world.folder, 'mockup.jpg');
      writeFileSync(image, pixel);
      const before = gitState(world);

      model.script(
        dispatched(
          teamJob('look', 'scout', 'read'),
          teamJob('join', 'lead', 'write', ['look']),
          teamJob('list', 'coder', 'write', ['join']),
        ),
      );
      const planned = await world.locus('team', 'run', 'Join the files', '--image', image);
      expect(`${planned.all}\nExit ${planned.exitCode}`).toMatch(/Exit 3$/);
      expect(planned.stdout).toContain('join: lead (codex/gpt-5.5), write access');
      expect(planned.stdout).toContain('critic (claude/claude-sonnet-4-5)');

      rmSync(image);
      model.script(
        { text: 'THERE-ARE-THREE' },
        { shell: 'cat staged.txt unstaged.txt untracked.txt > joined.txt' },
        { text: 'Joined them.' },
        { shell: 'ls > listed.txt' },
        { text: 'Listed them.' },
        reviewed(),
      );
      const done = await world.locus('team', 'approve', 'last');
      expect(`${done.all}\nExit ${done.exitCode}`).toMatch(
        /Joined them[^]*no findings[^]*\+ unknown[^]*Exit 0$/,
      );
      expect(done.stderr).toContain('1 image for the dispatcher and the first coding job, join.');
      const sentTo = (name: string) =>
        model.requests.find(({ text }) => text.includes(`You are ${name},`)).text;
      const members = ['boss', 'scout', 'lead', 'coder', 'critic'];
      expect(members.filter((name) => sentTo(name).includes('iVBORw0KGgo'))).toEqual(['boss', 'lead']);
      expect(sentTo('lead')).toContain('THERE-ARE-THREE');
      expect(existsSync(join(world.root, 'joined.txt'))).toBe(false);

      expect((await world.locus('team', 'apply', 'last')).exitCode).toBe(0);
      expect(read(world.root, 'joined.txt')).toBe('staged.txt\nunstaged.txt\nuntracked.txt\n');
      expect(read(world.root, 'listed.txt')).not.toMatch(/gone|ignored/);
      expect(gitState(world)).toEqual(before);
      expect(world.git('status', '--short')).toMatch(
        /A {2}staged.txt\n M unstaged.txt\n\?\? joined.txt\n\?\? listed.txt/,
      );
      expect(world.github.requests).toEqual([]);
    } finally {
      await model.close();
    }
  },
);

test('a plan is repaired, shown, edited and approved; specialists overlap; review is bounded; apply is checked', async () => {
  const world = await openWorld({
    files: { '.locus/teams.yaml': teams('budget: { rounds: 1, calls: 40 }'), 'a.txt': 'one\n' },
    issues: [{ title: 'Count higher', body: 'Says @stranger.' }],
  });
  const { locus } = world;
  const jobs = [
    teamJob('second', 'coder', 'write', ['first']),
    teamJob('first', 'lead', 'write', ['code', 'cases']),
    teamJob('code', 'scout', 'read'),
    teamJob('cases', 'critic', 'read'),
  ];
  const plans = [dispatched(teamJob('first', 'lead', 'write')), dispatched(...jobs)];
  const reviews = [reviewed('Four is missing'), reviewed()];
  const together = (text: string) => async () => {
    await until(() => calls('code').length + calls('cases').length === 2);
    return text;
  };
  const append = (line: string) => (call) => {
    call.write('a.txt', `${read(call.cwd, 'a.txt')}${line}\n`);
    return '';
  };
  const calls = scriptTeam(world, {
    dispatch: () => plans.shift(),
    code: together('CODE-EVIDENCE'),
    cases: together('CASES-EVIDENCE'),
    first: append('two'),
    second: append('three\r'),
    review: () => reviews.shift(),
    fix: append('four'),
  });

  const planned = await locus('team', 'run', '@web with @scout, and tell dev@example.com', '--issue', '1');
  expect(planned.exitCode).toBe(3);
  expect(planned.stderr).toContain('@scout has read access');
  expect(calls('dispatch')[0].prompt).toContain('Issue #1: Count higher');
  expect(calls('dispatch')[1].prompt).toContain('The user asked for scout, which has no job.');
  expect(planned.stdout).toContain('second: coder (claude/sonnet), write access\n  The task of second.');
  expect(planned.stdout).toMatch(/first +Do first +after code, cases/);
  expect(planned.stdout).toContain('Budget: jobs=30 rounds=1 calls=40');

  const edit = (script: string) =>
    world.locusWith({ env: { EDITOR: `perl -pi -e '${script}'` } }, 'team', 'edit', 'last');
  const bad = await edit('s/of first./of first. EDITED/; s/member: lead/member: boss/');
  expect(bad).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/is given to "boss"[^]*edit is kept/),
  });
  expect((await edit('s/member: boss/member: lead/')).stdout).toContain('EDITED');
  expect(world.agent.calls).toHaveLength(2);

  const paused = await locus('team', 'approve', 'last');
  expect(paused).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('rounds=1 is used up') });
  expect(calls('code')).toMatchObject([
    { provider: 'codex', access: 'read', prompt: expect.stringContaining('Quote your sources.') },
  ]);
  expect(calls('first')[0].prompt).toMatch(/CODE-EVIDENCE[^]*CASES-EVIDENCE[^]*EDITED/);
  expect(calls('review')[0].prompt).toContain('+three');
  expect(calls('fix')[0].prompt).toMatch(/You are lead[^]*Four is missing/);
  expect((await locus('team', 'apply', 'last')).stderr).toContain('has not ended');

  const done = runOf(await locus('runs', 'resume', '--budget', 'rounds=2', '--json'));
  expect(done).toMatchObject({ status: 'done', phase: 'Complete', budget: { rounds: 2, calls: 40 } });
  expect(done.answer).toMatch(/Do first \(lead\)\n {2}It changed files, and left no summary[^]*no findings/);
  expect(world.worktrees()).toEqual([]);

  world.git('gc', '--quiet', '--prune=now');
  expect((await locus('team', 'diff', done.id.slice(0, 4))).stdout).toContain(' one\n+two\n+three\r\n+four');
  world.write('a.txt', 'mine\n');
  const refused = await locus('team', 'apply', 'last');
  expect(refused).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/conflicts.*a.txt. Nothing was changed/),
  });
  world.write('a.txt', 'zero\none\n');
  expect((await locus('team', 'apply', 'last')).stdout).toContain('M  a.txt');
  expect((await locus('team', 'discard', 'last')).exitCode).toBe(0);
  expect(read(world.root, 'a.txt')).toBe('zero\none\ntwo\nthree\r\nfour\n');
  expect(world.git('for-each-ref', 'refs/locus')).toBe('');
  expect((await locus('team', 'apply', 'last')).stderr).toContain('was discarded');
});

test('parallel writers start from one snapshot and land in plan order; a conflict is kept, and can be reassigned', async () => {
  const world = await openWorld({
    files: { '.locus/teams.yaml': teams('policy: { parallelWriters: true }') },
  });
  const { locus } = world;
  const saw = {};
  const write = (name: string, text: string) => (call) => {
    saw[text] = ['a.txt', 'b.txt'].filter((file) => existsSync(join(call.cwd, file)));
    call.write(name, `${text}\n`);
  };
  const calls = scriptTeam(world, {
    dispatch: () =>
      dispatched(
        teamJob('slow', 'lead', 'write'),
        teamJob('quick', 'lead', 'write'),
        teamJob('wait', 'scout', 'read'),
        teamJob('late', 'lead', 'write', ['wait']),
      ),
    slow: async (call) => {
      await run.printed('quick  In the merge queue');
      write('a.txt', 'slow')(call);
    },
    quick: write('b.txt', 'quick'),
    wait: () => run.printed('quick  Done (landed)').then(() => 'Go on.'),
    late: (call) => write('a.txt', call.provider === 'codex' ? 'late' : 'both')(call),
    review: () => ({ hang: 'silent' }),
  });

  const run = locus('team', 'run', 'Write', '--yes', '--json');
  const stuck = runOf(await run);
  expect(saw).toEqual({ slow: [], quick: [], late: [] });
  expect(world.git('log', '--reverse', '--format=%s', `${stuck.lanes[0].base}..${stuck.lanes[0].head}`)).toBe(
    'Do slow\nDo quick',
  );
  const { path, reason } = stuck.jobs.find(({ id }) => id === 'late');
  expect(reason).toContain('conflicts with the branch in a.txt');
  expect(read(path, 'a.txt')).toMatch(/<<<<<<<[^]*slow[^]*late/);

  const refused = await locus('runs', 'reassign', 'late', 'scout');
  expect(refused.stderr).toContain('scout may only read');
  await locus('runs', 'reassign', 'late', '@coder', '--detach');
  await until(() => calls('review').length);
  expect(calls('late')[1].prompt).toContain('Keep it small.');

  expect((await locus('team', 'cancel', 'last')).stdout).toMatch(
    /slow, quick, late: landed[^]*was stopped[^]*team apply/,
  );
  await locus('team', 'apply', 'last');
  expect([read(world.root, 'a.txt'), read(world.root, 'b.txt')]).toEqual(['both\n', 'quick\n']);
});

isolatedTest(
  'a mention in the REPL starts a run that asks in the terminal; with no valid plan, the fallbacks follow policy (needs util-linux)',
  async () => {
    const world = await openWorld({ settings: { agent: { maxRepairs: 1 } } });
    const { locus } = world;
    const calls = scriptTeam(world, {
      dispatch: () => dispatched(teamJob('loop', 'lead', 'write', ['loop'])),
      work: () => 'It is tidy already.',
    });
    const terminal = execa(
      'script',
      ['-qec', `stty cols 200 rows 50; exec '${process.execPath}' '${cli}' exec`, '/dev/null'],
      {
        cwd: world.root,
        env: { ...world.env, TERM: 'xterm', EDITOR: "perl -pi -e 's/Do all/Kindly do all/'" },
        extendEnv: false,
        timeout: 100_000,
      },
    );
    let screen = '';
    terminal.stdout.on('data', (chunk) => (screen += chunk));
    const typeAfter = async (shown: RegExp, keys: string) => {
      await until(() => shown.test(screen));
      terminal.stdin.write(keys);
    };

    await typeAfter(/> /, '@led tidy up\r');
    await typeAfter(/Did you mean @lead[^]*> /, 'Tidy up, @lead\r');
    await typeAfter(
      /Lead Writer takes the whole request.*cycle: loop → loop[^]*work: lead[^]*Go ahead/,
      '\u001B[B\r',
    );
    await typeAfter(/Kindly[^]*Go ahead/, '\r');
    await typeAfter(/It is tidy already[^]*is done[^]*> /, '/exit\r');
    await terminal;
    expect(calls('dispatch')).toHaveLength(2);
    expect(calls('work')).toMatchObject([{ access: 'write', prompt: expect.stringContaining('Kindly') }]);

    world.write(
      '.locus/teams.yaml',
      teams('fallbackDispatcher: scout\n    policy: { leadWriterFallback: false }'),
    );
    scriptTeam(world, {
      dispatch: ({ provider }) =>
        provider === 'claude' ? { fail: 'crash' } : dispatched(teamJob('loop', 'lead', 'write', ['loop'])),
    });
    const strict = await locus('team', 'run', 'Tidy up', '--yes');
    expect(strict).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/no Lead Writer fallback[^]*cycle/),
    });
    expect(strict.stderr).toContain('Asking scout, for want of a valid plan');
    expect(calls('dispatch').filter(({ provider }) => provider === 'codex')).toHaveLength(2);

    scriptTeam(world, { dispatch: () => dispatched(teamJob('make', 'lead', 'write')) });
    expect((await locus('team', 'run', 'Make it')).exitCode).toBe(3);
    expect((await locus('team', 'cancel', 'last')).stdout).toContain('The run was stopped.');
    expect(calls('make')).toEqual([]);
  },
);

isolatedTest(
  'a kill in each phase repeats no call, approval outlives the engine, and a replay needs no dispatcher (needs Linux namespaces)',
  async () => {
    const world = await openWorld();
    const { locus } = world;
    const killing = (reply: (call) => unknown) => (call) => {
      world.kill('worker');
      return reply(call);
    };
    scriptTeam(world, {
      dispatch: killing(() =>
        dispatched(teamJob('look', 'researcher', 'read'), teamJob('make', 'lead', 'write', ['look'])),
      ),
      look: killing(() => 'Seen.'),
      make: killing((call) => call.write('a.txt', 'made\n')),
      review: killing(() => reviewed()),
    });

    expect((await locus('team', 'run', 'Make it')).exitCode).toBe(3);
    for (const role of ['supervisor', 'server', 'worker'] as const) world.kill(role);
    const done = await locus('team', 'approve', 'last');

    expect(`${done.all}\nExit ${done.exitCode}`).toMatch(/Exit 0$/);
    expect(done.stderr).toMatch(/Specialists[^]*Coding Jobs[^]*Review[^]*Complete/);
    expect(world.agent.calls).toHaveLength(4);
    expect((await locus('team', 'diff', 'last')).stdout).toContain('+made');

    world.write('later.txt', 'Not in the baseline\n');
    scriptTeam(world, {
      look: () => 'Seen.',
      make: ({ cwd }) => `Has later.txt: ${existsSync(join(cwd, 'later.txt'))}`,
    });
    expect((await locus('runs', 'replay', 'last')).stdout).toContain('Has later.txt: false');
    expect(world.agent.calls).toHaveLength(6);
  },
);

test('the same request points to the result that waits, until that is applied, discarded or out of date', async () => {
  const world = await openWorld();
  const { agent, locus } = world;
  const calls = scriptTeam(world, {
    dispatch: ({ prompt }) =>
      dispatched(
        prompt.includes('Explain it')
          ? teamJob('look', 'researcher', 'read')
          : teamJob('make', 'lead', 'write'),
      ),
    make: (call) => call.write(`${calls('make').length}.txt`, 'made\n'),
    look: () => 'It is simple.',
    review: () => reviewed(),
  });
  const ask = async (request: string) => runOf(await locus('team', 'run', request, '--yes', '--json')).id;

  const first = await ask('Make it');
  world.write('later.txt', 'An edit since\n');
  const again = await locus('team', 'run', 'Make it', '--yes', '--detach');
  expect(again).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(`locus team apply ${first}`) });
  expect(again.stderr).toContain(`locus team discard ${first}`);
  expect(agent.calls).toHaveLength(3);

  await locus('team', 'apply', first);
  await locus('team', 'discard', await ask('Make it'));
  await ask('Make it');
  expect(calls('make')).toHaveLength(3);

  expect(await ask('Explain it')).toBe(await ask('Explain it'));
  expect(calls('look')).toHaveLength(1);
  world.write('later.txt', 'Another edit\n');
  await ask('Explain it');
  expect(calls('look')).toHaveLength(2);
});

test('bad input is refused before any model is called, and teams are read with no engine', async () => {
  const world = await openWorld();
  const { locus } = world;
  const refusal = async (...args: string[]) => (await locus('team', 'run', ...args)).stderr;
  writeFileSync(join(world.root, 'big.png'), Buffer.concat([pixel, Buffer.alloc(4e6)]));

  expect(await refusal('Go', '--image', 'none.png')).toContain('There is no image at none.png');
  expect(await refusal('Go', '--image', 'big.png')).toContain('is over 3.75 MB');
  expect(await refusal('Go', '--image', 'README.md')).toContain('is not a PNG');
  expect(await refusal('Ask @reseacher')).toContain('Did you mean @researcher?');
  world.agent.setLoggedIn(false);
  expect(await refusal('Go')).toMatch(/log/i);

  await locus('team', 'init');
  expect((await locus('team', 'show')).stdout).toMatch(/lead +Lead Writer +write[^]*leadWriterFallback=true/);
  world.write('.locus/teams.yaml', teams());
  expect((await locus('team', 'list')).stdout).toMatch(/\* +web[^]*default/);
  world.write('.locus/teams.yaml', teams().replace('leadWriter: lead', 'leadWriter: scout'));
  expect(await refusal('Go')).toContain(
    '.locus/teams.yaml, line 5: teams.web.leadWriter: "scout" needs `access: write`',
  );
  expect(world.agent.calls).toEqual([]);
  expect(existsSync(join(world.locusHome, 'private/engine/state.json'))).toBe(false);
});
