import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isolatedTest } from '../support/isolated.ts';
import { openWorld } from '../support/worlds.ts';

const issue = (id: string, dependsOn: string[] = [], more = {}) => ({
  id,
  title: `Build the ${id}`,
  description: `All about the ${id}.`,
  acceptanceCriteria: [`The ${id} works`],
  type: 'feature',
  priority: 'high',
  files: [`${id}.js`],
  dependsOn,
  ...more,
});
const signIn = { sprint: 'Sign-in', issues: [issue('page', ['api', 'form']), issue('api'), issue('form')] };

test('a plan is repaired, refined, edited and approved, and `locus run` makes one pull request of it', async () => {
  const world = await openWorld();
  const { agent, github, locus } = world;
  const answers = [
    { ...signIn, issues: [issue('api', ['form']), issue('form', ['api'])] },
    { ...signIn, issues: [issue('api'), issue('form', [], { files: ['api.js'] })] },
    signIn,
  ];
  agent.script((call) =>
    call.schema ? { structured: answers.shift() } : call.write(`${world.issueOf(call)}.txt`, 'Done\n'),
  );
  world.write('spec.md', 'Not committed yet\n');

  const planned = await locus('plan', 'Add sign-in');
  expect(planned.exitCode).toBe(3);
  expect(planned.stdout).toContain('api and form may conflict: both edit api.js');
  expect(planned.stdout).toContain('--yes');
  expect(agent.calls[0]).toMatchObject({ access: 'read', prompt: expect.stringContaining('spec.md') });
  expect(agent.calls[1].prompt).toContain('cycle: api → form → api');

  const refined = await locus('plan', 'refine', 'last', 'Add a page', '--dry-run');
  expect(refined.exitCode).toBe(0);
  expect(refined.stdout).toContain('Critical path: api → page (2 of 3)');
  expect(agent.calls[2].prompt).toMatch(/Add sign-in[^]*Build the form[^]*Add a page/);
  expect(github.requested(/^(POST|PATCH|mutation)/)).toEqual([]);

  const edit = (script: string) =>
    world.locusWith({ env: { EDITOR: `perl -pi -e '${script}'` } }, 'plan', 'edit', 'last');
  const bad = await edit('s/Build the api/Serve tokens/; s/- form$/- from/');
  expect(bad).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('"page" depends on "from"') });
  expect((await edit('s/- from$/- form/')).stdout).toContain('Serve tokens');

  const [{ id, status }] = JSON.parse((await locus('plan', 'list', '--json')).stdout);
  expect(status).toBe('draft');
  expect((await locus('plan', 'approve', id.slice(0, 4), 'Accounts')).exitCode).toBe(0);
  expect(github.milestones).toMatchObject([{ title: 'Accounts' }]);
  expect(github.issues).toMatchObject([
    { title: 'Serve tokens', body: expect.stringMatching(/^Depends on: none\n[^]*- \[ \] The api works/) },
    { title: 'Build the form' },
    {
      labels: ['type:feature', 'p:high', 'locus:queued', 'order:3'],
      body: expect.stringContaining('#1, #2'),
    },
  ]);
  expect((await locus('plan', 'approve', id)).stdout).toContain('(approved)');
  expect((await locus('plan', 'refine', id, 'More')).stderr).toContain('is approved');

  expect((await locus('run')).exitCode).toBe(0);
  expect(github.issues).toHaveLength(3);
  expect(github.pullRequests).toMatchObject([{ head: 'locus/sprint-accounts' }]);
  expect(world.filesOn('locus/sprint-accounts')).toEqual(['1.txt', '2.txt', '3.txt', 'README.md']);
  expect(world.git('status', '--short')).toBe('?? spec.md');
});

test('the same command shows the draft that waits, and with --yes approves that one', async () => {
  const { agent, github, locus } = await openWorld({ issues: [{ title: 'Page' }] });
  agent.script(({ prompt }) => ({
    structured: { sprint: 'Sign-in', issues: [issue(prompt.includes('Add sign-in') ? 'api' : '1')] },
  }));
  const plan = async (...args: string[]) => JSON.parse((await locus('plan', ...args, '--json')).stdout);

  const arranged = await plan('--from-issues');
  expect(await plan('--from-issues')).toEqual(arranged);
  github.addIssue({ title: 'Form' });
  expect((await plan('--from-issues')).id).not.toBe(arranged.id);

  const { id } = await plan('Add sign-in');
  expect(await plan('Add sign-in', '--yes')).toMatchObject({ id, status: 'approved' });
  expect(agent.calls).toHaveLength(3);
});

isolatedTest(
  'an approval that is killed half-way creates each issue once, at a pace (needs Linux namespaces)',
  async () => {
    const world = await openWorld();
    const { agent, github, locus } = world;
    agent.script(() => ({ structured: signIn }));
    const second = github.hold(({ body }) => body?.title === 'Build the form', { applied: true });
    const third = github.hold(({ body }) => body?.title === 'Build the page');
    const first = locus('plan', 'Add sign-in', '--yes');
    await second.reached;
    first.kill('SIGKILL');
    world.kill('worker');
    second.drop();

    const again = locus('plan', 'Add sign-in', '--yes', '--json');
    await Promise.all([third.reached, again.printed('Following that one')]);
    third.release();
    expect(JSON.parse((await again).stdout)).toMatchObject({ status: 'approved' });
    expect(github.issues.map(({ title }) => title)).toEqual([
      'Build the api',
      'Build the form',
      'Build the page',
    ]);
    expect(github.milestones).toHaveLength(1);
    expect(agent.calls).toHaveLength(1);
    const [one, two] = github.requested('POST issues');
    expect(two.at - one.at).toBeGreaterThanOrEqual(1000);
  },
);

test('--from-issues orders and links open issues, and keeps what their authors wrote', async () => {
  const world = await openWorld({
    issues: [
      { title: 'Page', body: 'Needs care.\r\nBlocked by #3', labels: ['p:low', 'ui'] },
      { title: 'Form', body: 'A form.' },
      { title: 'API', body: 'Depends on: none' },
    ],
    settings: { agent: { maxRepairs: 0 } },
  });
  const { agent, github, locus } = world;
  github.addMilestone({ title: 'Old', state: 'closed' });
  agent.script(() => ({ structured: { sprint: 'Old', issues: [issue('9')] } }));
  const invalid = await locus('plan', '--from-issues', '--yes');
  expect(invalid).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('"9" is not the number') });

  agent.script(() => ({
    structured: { sprint: 'Old', issues: [issue('1', ['2']), issue('2'), issue('3')] },
  }));
  expect((await locus('plan', '--from-issues', '--yes')).stdout).toContain('The sprint "Old" is closed');
  expect((await locus('plan', 'approve', 'last', 'New')).exitCode).toBe(0);
  expect(agent.calls[1].prompt).toContain('Needs care.');
  expect(github.issues).toMatchObject([
    { title: 'Page', body: 'Depends on: #2\n\nNeeds care.\r\nBlocked by #3' },
    { body: 'Depends on: none\n\nA form.' },
    { body: 'Depends on: none' },
  ]);
  expect(github.item(1).labels.toSorted()).toEqual([
    'locus:queued',
    'order:3',
    'p:low',
    'type:feature',
    'ui',
  ]);
  expect((await locus('plan', '--from-issues')).stderr).toContain('no open issues to arrange');

  const file = `.locus/plans/${readdirSync(join(world.root, '.locus/plans')).find((name) => name.endsWith('.json'))}`;
  world.write(
    file,
    readFileSync(join(world.root, file), 'utf8').replace('"formatVersion": 1', '"formatVersion": 2'),
  );
  expect((await locus('plan', 'show', 'last')).stderr).toContain('Upgrade Locus');
  for (const command of [['plan', 'list'], ['status']])
    expect(await locus(...command)).toMatchObject({ exitCode: 0, stderr: expect.stringContaining(file) });
  expect((await locus('plan')).exitCode).toBe(2);
});
