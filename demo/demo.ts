import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { probeRuntime } from '../src/adapters/sandbox/runtime.ts';
import { answered, finding, reviewed } from '../test/support/review.ts';
import type { ScriptedCall } from '../test/support/scripted-agent.ts';
import * as team from '../test/support/team.ts';
import { cli, startWorld } from '../test/support/world.ts';
import { feature, files, plan, readme } from './sample.ts';

console.log(`This demo runs the real Locus CLI, Temporal, git and gh on a small sample repository.
Two things are stand-ins: GitHub is a local fake, and the agent follows a script. No model is called,
no account is used, and the costs are made up.`);

// Containers and Ubuntu 24.04 forbid the sandbox's namespaces. All that runs here is the demo's own code.
const enabled = await probeRuntime(process.env).then(
  () => true,
  () => false,
);
if (!enabled) console.log('The sandbox cannot start on this machine, so the demo runs without it.');

const world = await startWorld({
  files,
  settings: { sandbox: { enabled } },
  env: { TERM: process.env.TERM, LANG: process.env.LANG },
});
const { agent, github } = world;
process.on('SIGINT', () => {}); // The command in progress takes Ctrl-C, and the demo then tidies up.

function heading(text: string) {
  console.log(`\n━━ ${text}`);
}

async function locus(...args: string[]) {
  console.log(`\n$ locus ${args.map((arg) => (arg.includes(' ') ? `"${arg}"` : arg)).join(' ')}`);
  await execa(process.execPath, [cli, ...args], {
    cwd: world.root,
    env: world.env,
    extendEnv: false,
    stdio: 'inherit',
  });
}

async function work(call: ScriptedCall, changes: Record<string, string>) {
  call.tool('Read', 'README.md');
  await sleep(1000);
  for (const [path, text] of Object.entries(changes)) call.write(path, text);
}

async function oneIssue() {
  heading('An issue becomes a pull request');
  github.addIssue({ title: 'Greet by name', body: 'Add `greet(name)`.' });
  agent.script(async (call) => {
    await work(call, feature('greet', '`Hi ${name}`', 'Hi World'));
    return 'Added `greet`, with a test.';
  });
  await locus('run', '1');
}

async function reviewLoop() {
  heading("A review, a person's comment and a red check are answered");
  agent.script(() =>
    reviewed([finding('greet.js', 1, 'The greeting has no full stop', { body: 'End the sentence.' })]),
  );
  await locus('review', '2');
  github.addReview(2, {
    event: 'COMMENT',
    comments: [{ path: 'greet.js', line: 1, body: 'Please say "Hello".' }],
  });
  github.addCheck(2, { name: 'style', state: 'FAILURE', log: 'greet.js: a comma must follow the greeting' });
  agent.script(async (call) => {
    await work(call, feature('greet', '`Hello, ${name}.`', 'Hello, World.'));
    const { replies } = answered(call).structured;
    const reply = 'It now reads "Hello, World."';
    return {
      structured: {
        summary: 'Reworded the greeting.',
        replies: replies.map(({ point }) => ({ point, reply })),
      },
    };
  });
  await locus('iterate', '2');
  github.addCheck(2, { name: 'style', state: 'SUCCESS' });
  await locus('iterate', '2');
}

async function sprint() {
  heading('A sprint is planned and run: two jobs in parallel, whose conflict is repaired');
  agent.script(() => ({ structured: plan }));
  await locus('plan', 'Give the greeter voices', '--yes');
  const changes: Record<string, Record<string, string>> = {
    'Shout a name': { ...feature('shout', 'name.toUpperCase()', 'WORLD'), 'README.md': readme('shout') },
    'Whisper a name': {
      ...feature('whisper', 'name.toLowerCase()', 'world'),
      'README.md': readme('whisper'),
    },
    'Echo a name': feature('echo', '`${name} ${name}`', 'World World'),
  };
  agent.script(async (call) => {
    const { title } = github.item(world.issueOf(call));
    await work(call, call.resumedSession ? { 'README.md': readme('shout, whisper') } : changes[title]);
    return call.resumedSession ? 'Kept both abilities in the README.' : 'Added the function and its test.';
  });
  await locus('run');
}

async function teamRun() {
  heading('A team works on a private snapshot, and you apply the result');
  team.scriptTeam(world, {
    dispatch: () =>
      team.dispatched(
        team.teamJob('study', 'researcher', 'read'),
        team.teamJob('build', 'lead', 'write', ['study']),
      ),
    study: () => 'Each function has its own file and test.',
    build: (call) => work(call, feature('wave', '`o/ ${name}`', 'o/ World')).then(() => 'Added `wave`.'),
    review: () => team.reviewed(),
  });
  await locus('team', 'run', 'Let the greeter wave', '--yes');
  await locus('team', 'apply', 'last');
  console.log(`\n$ git status --short\n${world.git('status', '--short')}`);
}

function showPullRequests() {
  heading('The pull requests on the fake GitHub');
  const visible = (text: string) => text.replace(/\s*<!--[^]*?-->/g, '');
  for (const { number, title, head, body, threads } of github.pullRequests) {
    const commits = github.remote.git('log', '--reverse', '--format=commit %h %s', `main..${head}`);
    const comments = threads.flatMap((thread) =>
      thread.comments.map((comment) => `${thread.path}: ${visible(comment.body).split('\n')[0]}`),
    );
    console.log(
      `\n#${number} ${title} (${head})\n${[commits, '', visible(body), '', ...comments].join('\n').trimEnd().replaceAll(/^/gm, '  │ ')}`,
    );
  }
}

try {
  for (const part of [oneIssue, reviewLoop, sprint, teamRun]) await part();
  showPullRequests();
} finally {
  await world.close();
}
