// What a user does in a chaos run. Each scenario is as small as its kind of run allows.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { answered, finding, lines, reviewed } from '../support/review.ts';
import type { Reply, ScriptedCall } from '../support/scripted-agent.ts';
import * as team from '../support/team.ts';
import type { World, WorldOptions } from '../support/world.ts';

/** What an agent call is for, which is the same in every run, and the work that finishes it. */
type Errand = [name: string, finish: () => Reply];

export interface Scenario {
  world: WorldOptions;
  prepare?: (world: World) => void;
  /** Each with the exit code that lets the user go on to the next. */
  commands: [args: string[], exitCode: number][];
  /** `opening` is the first call of the session. */
  errand: (call: ScriptedCall, opening: ScriptedCall, world: World) => Errand;
}

const settings = { commands: { verify: 'sleep 0.2; test ! -e broken' }, sandbox: { commands: false } };

const sprint: Scenario = {
  world: {
    settings,
    files: { 'colour.txt': 'grey\n' },
    issues: ['Paint it red', 'Paint it blue', 'Add a door'].map((title) => ({
      title,
      body: 'Depends on: none',
      milestone: 'Launch',
    })),
  },
  commands: [[['run', '--sprint', 'Launch'], 0]],
  errand(call, _, world) {
    const broken = join(call.cwd, 'broken');
    if (existsSync(broken)) return ['repair', () => rmSync(broken)];
    if (readFileSync(join(call.cwd, 'colour.txt'), 'utf8').includes('<<<<<<<'))
      return ['conflict', () => call.write('colour.txt', 'purple\n')];
    const issue = world.issueOf(call);
    const files = issue === 3 ? ['door.txt', 'broken'] : ['colour.txt'];
    return [`issue-${issue}`, () => files.forEach((file) => call.write(file, `${issue}\n`))];
  },
};

const review: Scenario = {
  world: { settings, issues: [{ title: 'Count lines' }] },
  prepare({ github }) {
    github.remote.commit({ 'app.txt': lines(3) }, { branch: 'locus/issue-1' });
    github.addPullRequest({ head: 'locus/issue-1', body: 'Closes #1' });
    github.addComment(2, 'Please add a fourth line.');
  },
  commands: [
    [['review', '2'], 0],
    [['iterate', '2'], 0],
  ],
  errand(call, opening) {
    const findings = [finding('app.txt', 1, 'The start is abrupt'), finding('app.txt', 3, 'Nothing follows')];
    if (call.access === 'read') return ['review', () => reviewed(findings)];
    return ['iterate', () => (call.write('app.txt', lines(4)), answered(opening))];
  },
};

const teams = `
teams:
  web:
    dispatcher: boss
    leadWriter: lead
    reviewer: boss
    policy: { parallelWriters: true }
    members:
      boss: { role: Plans and reviews., provider: claude }
      lead: { role: Writes., provider: claude, access: write }
      coder: { role: Writes too., provider: codex, access: write }
`;

const teamRun: Scenario = {
  world: { settings, files: { '.locus/teams.yaml': teams } },
  prepare: (world) => world.write('draft.txt', 'Not committed\n'),
  commands: [
    [['team', 'run', 'Build the site'], 3],
    [['team', 'approve', 'last'], 0],
    [['team', 'apply', 'last'], 0],
  ],
  errand(call, { schema, prompt }) {
    const jobs = [team.teamJob('page', 'lead', 'write'), team.teamJob('style', 'coder', 'write')];
    if (schema?.properties.jobs) return ['dispatch', () => team.dispatched(...jobs)];
    if (schema) return ['review', () => team.reviewed()];
    const job = /The task of (\w+)/.exec(prompt)![1];
    return [job, () => call.write(`${job}.txt`, `The ${job}\n`)];
  },
};

export const scenarios = { sprint, review, team: teamRun };
export type ScenarioName = keyof typeof scenarios;
