// Goes through the commands as a user would, so that each has something to work on.
import { rmSync, writeFileSync } from 'node:fs';
import { answered, reviewed } from '../test/support/review.ts';
import { protocols } from '../test/support/scripted-agent-protocols.ts';
import * as team from '../test/support/team.ts';
import type { World } from '../test/support/world.ts';
import { memoryOf, range, type Size, source } from './project.ts';

export interface Tour {
  world: World;
  size: Size;
  round: number;
  /** Times the command `name`, and gives its output. */
  time: (name: string, ...args: unknown[]) => Promise<string>;
}

async function localFiles({ world, size, time }: Tour) {
  for (const name of ['--help', 'init', 'doctor', 'config show']) await time(name);
  await time('completion', 'bash');
  await time('config get', 'ai.provider');
  await time('config set', 'agent.maxRepairs', 1);
  await time('config unset', 'agent.maxRepairs');
  for (const name of ['memory list', 'memory stats', 'memory migrate']) await time(name);
  await time('memory search', 'cache');
  await time('memory add', 'Zebras are striped');
  await time('memory forget', 'Zebras');
  await time('memory reset', '--confirm');
  for (const [path, text] of Object.entries(memoryOf(size))) world.write(path, text);
  for (const name of ['team init', 'team list', 'team show']) await time(name);
  rmSync(`${world.root}/.locus/teams.yaml`);
}

async function issueToReview({ world, size, round, time }: Tour) {
  const { agent, github } = world;
  const sprint = `Sprint${round}`;
  await time('sprint create', sprint);
  const { number } = JSON.parse(await time('issue create', 'A task', '--sprint', sprint, '--json'));
  for (const name of ['issue list', 'sprint list']) await time(name);
  await time('sprint show', 'Big');
  await time('run --dry-run', '--sprint', 'Big');
  await time('issue show', number);
  await time('issue label', number, '--priority', 'high');
  await time('sprint order', sprint, number);

  const transcript = `${world.folder}/transcript`;
  const events = range(size.transcriptBytes / 10_000).flatMap((n) =>
    protocols.claude.tool('Read', `file${n}.js`, 'x'.repeat(10_000), true),
  );
  writeFileSync(transcript, events.map((event) => `${JSON.stringify(event)}\n`).join(''));
  agent.script((call) => {
    call.shell(`cat ${transcript}`);
    for (const n of range(10)) call.write(`new${n}.js`, source(size.diffBytes / 10, n + round));
  });
  await time('run', number);
  for (const name of ['logs', 'status', 'runs']) await time(name);
  for (const name of ['list', 'show', 'activity', 'outputs', 'log', 'attach']) await time(`runs ${name}`);
  await time('runs export', '--output', `${world.folder}/report.html`);
  const pullRequest = github.pullRequests.at(-1)!.number;
  await time('runs replay', number);

  agent.script(() => reviewed());
  await time('review', pullRequest);
  github.addComment(pullRequest, 'Please add a note.');
  agent.script((call) => (call.write('note.md', 'A note\n'), answered(call)));
  await time('iterate', pullRequest);
  await time('issue close', number);
  await time('sprint close', sprint);
}

async function planning({ world, round, time }: Tour) {
  const issue = { id: 'a', title: 'A', description: 'A.', acceptanceCriteria: ['A'], files: ['a.js'] };
  const issues = [{ ...issue, type: 'feature', priority: 'low', dependsOn: [] }];
  world.agent.script(() => ({ structured: { sprint: `Planned${round}`, issues } }));
  await time('plan', `Goal ${round}`, '--dry-run');
  await time('plan list');
  await time('plan show', 'last');
  await time('plan edit', 'last');
  await time('plan refine', 'last', 'More', '--dry-run');
  await time('plan approve', 'last');
}

async function teamRuns({ world, size, round, time }: Tour) {
  team.scriptTeam(world, {
    dispatch: () => team.dispatched(team.teamJob('build', 'lead', 'write')),
    build: (call) => call.write(`team${round}.js`, source(size.diffBytes, round)),
    review: () => team.reviewed(),
  });
  await time('team run', `Request ${round}`);
  for (const name of ['edit', 'approve', 'diff', 'apply', 'discard']) await time(`team ${name}`, 'last');
  await world.locus('team', 'run', `Another request ${round}`);
  await time('team cancel', 'last');
}

async function steering({ world, time }: Tour) {
  world.agent.script(() => 'Which one?');
  await time('exec', 'Hello');
  const [{ id }] = JSON.parse(await time('exec sessions list', '--json'));
  for (const name of ['show', 'delete']) await time(`exec sessions ${name}`, id);

  const { number } = world.github.addIssue({ title: 'Unclear' });
  await world.locus('run', String(number));
  for (const name of ['runs pause', 'runs resume']) await time(name);
  await time('runs retry', number);
  await time('runs reassign', number, 'opus');
  for (const name of ['runs stop', 'watch', 'watch status', 'watch stop', 'clean']) await time(name);
  await time('ui', '--no-open');
  for (const name of ['server status', 'server stop']) await time(name);
}

export async function goOnTour(tour: Tour) {
  for (const part of [localFiles, issueToReview, planning, teamRuns, steering]) await part(tour);
}
