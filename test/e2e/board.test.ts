import stringWidth from 'string-width';
import { dispatched, reviewed, scriptTeam, teamJob } from '../support/team.ts';
import { keys, openTerminal } from '../support/terminal.ts';
import { gate, numbered, openWorld } from '../support/worlds.ts';

const testInTerminal = process.platform === 'linux' ? test : test.skip;

testInTerminal('the board shows each job, and its keys steer the run (needs util-linux)', async () => {
  const title = `修复登录页面 🎉 ${'很长的标题'.repeat(20)}`;
  const world = await openWorld({ issues: [{ title }, ...numbered(59, { body: 'Depends on: #1' })] });
  world.agent.script((call) => {
    call.subagent('Search');
    call.say('Reading \u001B]0;owned\u0007\u001B[31mthe code');
    return { hang: 'silent' };
  });
  const issues = Array.from({ length: 60 }, (_, index) => String(index + 1));
  const args = ['run', ...issues, '--model', 'sonnet', '--budget', 'costUsd=5'];
  const board = openTerminal(world, args, { env: { NO_COLOR: '1' } });

  const screen = await board.shows(/Reading .*code/, '1 subagent');
  expect(screen).toMatch(/0\/60 jobs done · cost \$0\.00 of \$5\.00 · 1 call · 0 tokens/);
  expect(screen).toMatch(/› ● #1 修复登录页面 🎉.*… +claude\/sonnet +\d+s +1 call/);
  expect(screen).toContain('turns 100/10 · 1 subagent · locus/issue-1');
  expect(screen).toContain('Waiting for #1');
  expect(screen.split('\n').length).toBeLessThanOrEqual(24);
  expect(Math.max(...screen.split('\n').map((line) => stringWidth(line)))).toBe(80);
  await board.press('G', '› ○ #60');
  await board.press('g', '› ● #1');

  await board.press('p', 'You paused it.', 'r resume');
  await world.agent.calls[0].ended;
  await board.press('r', 'p pause', '2 calls');
  await world.agent.started(2);
  await board.press('x', 'It was stopped.', 't retry job', 'r resume');
  await board.press('t', 'p pause');
  const third = await world.agent.started(3);
  await board.press('s', 'Stop this run for good?');
  await board.press('n', 'p pause');
  await board.press('d');
  expect(await board.ended).toMatchObject({
    exitCode: 0,
    screen: expect.stringContaining('in the background'),
  });
  expect(third.endedAt).toBeUndefined();
  // oxlint-disable-next-line no-control-regex
  expect(board.written()).not.toMatch(/\u001B(?:\]|\[[\d;]*m)|\u0007/);

  const attached = openTerminal(world, ['runs', 'attach'], { columns: 200, rows: 50 });
  await attached.shows('1–21 of 60 jobs');
  await attached.press(keys.ctrlC);
  expect(await attached.ended).toMatchObject({ exitCode: 130, screen: expect.stringContaining('is paused') });

  const last = openTerminal(world, ['runs', 'attach']);
  await last.shows('r resume');
  await last.press('s', 'y/n');
  await last.press('y');
  expect((await last.ended).screen).toContain('has ended (stopped)');
});

testInTerminal(
  'a team is approved and reassigned on its way through the phases, and browsed beside another run (needs util-linux)',
  async () => {
    const world = await openWorld();
    const coding = gate();
    const callsOf = scriptTeam(world, {
      dispatch: () => dispatched(teamJob('code', 'lead', 'write')),
      async code(call) {
        await coding.opened;
        call.write('theme.css', 'body {}\n');
        return 'Added the theme.';
      },
      review: () => reviewed(),
    });
    const teams = `teams: { web: { dispatcher: boss, leadWriter: lead, reviewer: boss, members: {
      boss: { role: Plans. }, lead: { role: Writes., access: write }, spare: { role: Too., model: opus, access: write } } } }`;
    world.write('.locus/teams.yaml', teams);
    const start = async (request: string) =>
      JSON.parse((await world.locus('team', 'run', request, '--detach', '--json')).stdout).runs[0].id;
    const first = await start('Add a theme\nFIRST-DETAIL');

    const board = openTerminal(world, ['runs', 'attach']);
    await board.shows('Planning › [Approval] › Specialists', 'The task of code.', 'a approve');
    await board.press('a', '[Coding Jobs]', 'lead (claude');
    await world.agent.started(2);
    await world.locus('runs', 'reassign', 'code', 'spare', '--detach');
    await board.shows('spare (claude');
    coding.open();
    const { exitCode, screen } = await board.ended;
    expect(exitCode).toBe(0);
    expect(screen).toContain('Added the theme.');
    expect(screen).not.toContain('d detach');
    expect(callsOf('code').at(-1).model).toBe('opus');

    const second = await start('Add a logo\nSECOND-DETAIL');
    const browser = openTerminal(world, ['runs']);
    await browser.shows(`› ● ${second}`, first);
    await browser.press(keys.down, `› ● ${first}`);
    const overview = await browser.press(keys.enter, 'Request: Add a theme …', /\b4 of \d+ calls/);
    expect(overview).not.toMatch(/logo|\n +FIRST-DETAIL/);
    await browser.press(keys.enter, /\n +FIRST-DETAIL/);
    expect(await browser.press('b', 'Request: Add a logo …')).not.toContain('theme');
    await browser.press('n', 'Request: Add a theme …');

    await browser.press('/', 'Search:');
    expect(await browser.press('spare write', 'Search: spare write', 'theme.css')).not.toContain('boss');
    await browser.press(keys.enter, /Search: spare write\n/);
    await browser.press('3', 'created  theme.css');
    await browser.press('4', 'run-started');
    await browser.press('q');
    expect((await browser.ended).exitCode).toBe(0);

    const replayed = await world.locus('runs', 'replay', first);
    expect(replayed).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Added the theme.') });
    expect(callsOf('dispatch')).toHaveLength(2);
    expect((await world.locus('clean', '--older-than', '0')).stdout).toContain(`locus team discard ${first}`);
  },
);
