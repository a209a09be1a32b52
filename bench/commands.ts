// Every command, on a small project and a large one. The agents answer at once, so a figure is Locus's own time.
import { writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { answered, reviewed } from '../test/support/review.ts';
import { protocols } from '../test/support/scripted-agent-protocols.ts';
import * as team from '../test/support/team.ts';
import type { World } from '../test/support/world.ts';
import { addSprint, chains, inWorld, median, repeat, report } from './measure.ts';
import { addPastRuns } from './past-runs.ts';

const sizes = {
  small: { files: 50, issues: 10, runs: 3, diffBytes: 1000, transcriptBytes: 10_000, lessons: 20 },
  large: { files: 50_000, issues: 500, runs: 1000, diffBytes: 5e6, transcriptBytes: 1e8, lessons: 1000 },
};
type Size = (typeof sizes)['small'];
type Timings = Map<string, number>;

const range = (amount: number) => Array.from({ length: amount }, (_, index) => index);
const source = (bytes: number, seed: number) =>
  range(bytes / 50)
    .map((line) => `export const value${line} = ${seed * line};`.padEnd(49))
    .join('\n');

function filesOf({ files, lessons }: Size) {
  const lesson = (n: number) =>
    `- **[Area ${n % 37}]**: Module ${n} keeps its cache apart from module ${n * 7}.`;
  return {
    ...Object.fromEntries(
      range(files).map((n) => [`pkg${n % 40}/area${n % 37}/file${n}.js`, `export default ${n};\n`]),
    ),
    '.locus/memory/architecture.md': `# Architecture\n\n${range(lessons).map(lesson).join('\n')}\n`,
  };
}

/** Goes through the commands as a user would, so that each has something to work on. */
async function tour(
  world: World,
  size: Size,
  round: number,
  time: (name: string, ...args: unknown[]) => Promise<string>,
) {
  const { agent, github } = world;
  const each = async (...commands: string[]) => {
    for (const command of commands) await time(command);
  };
  const sprint = `Sprint${round}`;
  await each(
    '--help',
    'init',
    'doctor',
    'completion bash',
    'config show',
    'config get ai.provider',
    'config set agent.maxRepairs 1',
    'config unset agent.maxRepairs',
  );
  await each(
    'memory list',
    'memory search cache',
    'memory stats',
    'memory add Zebras are striped',
    'memory forget Zebras',
    'memory migrate',
  );
  await time('sprint create', sprint);
  const { number } = JSON.parse(await time('issue create', 'A task', '--sprint', sprint, '--json'));
  await each('issue list', 'sprint list', 'sprint show Big', 'run --sprint Big --dry-run');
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
  await each(
    'logs',
    'status',
    'runs',
    'runs show',
    'runs activity',
    'runs outputs',
    'runs log',
    'runs attach',
  );
  await time('runs export', '--output', `${world.folder}/report.html`);
  const pullRequest = github.pullRequests.at(-1)!.number;
  agent.script(() => reviewed());
  await time('review', pullRequest);
  github.addComment(pullRequest, 'Please add a note.');
  agent.script((call) => (call.write('note.md', 'A note\n'), answered(call)));
  await time('iterate', pullRequest);
  await time('issue close', number);
  await time('sprint close', sprint);

  const issue = {
    id: 'a',
    title: 'A',
    description: 'A.',
    acceptanceCriteria: ['A'],
    type: 'feature',
    priority: 'low',
    files: ['a.js'],
    dependsOn: [],
  };
  agent.script(() => ({ structured: { sprint: `Planned${round}`, issues: [issue] } }));
  await each(
    'plan Something --dry-run',
    'plan list',
    'plan show last',
    'plan refine last More --dry-run',
    'plan approve last',
  );

  team.scriptTeam(world, {
    dispatch: () => team.dispatched(team.teamJob('build', 'lead', 'write')),
    build: (call) => call.write(`team${round}.js`, source(size.diffBytes, round)),
    review: () => team.reviewed(),
  });
  await each(
    'team list',
    'team show',
    'team run Something',
    'team approve last',
    'team diff last',
    'team apply last',
  );

  agent.script(() => 'Which one?');
  await each('exec Hello', 'exec sessions list');
  const waiting = github.addIssue({ title: 'Unclear' }).number;
  await world.locus('run', String(waiting));
  await each('runs pause', 'runs resume', 'runs stop', 'watch status', 'clean', 'server status');
}

async function measure(size: Size): Promise<Timings[]> {
  return inWorld({ files: filesOf(size) }, async (world) => {
    addSprint(world, 'Big', chains(5, size.issues / 5));
    await world.locus('run', String(world.github.addIssue({ title: 'First' }).number));
    await addPastRuns(world, size.runs);
    return repeat(2, async (round) => {
      const timings: Timings = new Map();
      await tour(world, size, round, async (name, ...args) => {
        if (round === 1) await world.locus('server', 'stop');
        const { exitCode, durationMs, stdout, stderr } = await world.locus(
          ...name.split(' '),
          ...args.map(String),
        );
        if (exitCode !== 0 && exitCode !== 3)
          throw new Error(`locus ${name} exited with ${exitCode}: ${stdout}${stderr}`);
        timings.set(name, Math.round(durationMs));
        return stdout;
      });
      return timings;
    });
  });
}

export async function benchStartUp() {
  await inWorld({ files: filesOf(sizes.small) }, async (world) => {
    const rounds = await repeat(41, async () => ({
      node: (await execa(process.execPath, ['-e', '0'], { env: world.env, extendEnv: false, input: '' }))
        .durationMs,
      '--help': (await world.locus('--help')).durationMs,
      'memory list': (await world.locus('memory', 'list')).durationMs,
      'memory search': (await world.locus('memory', 'search', 'cache')).durationMs,
    }));
    const node = median(rounds.map((round) => round.node));
    for (const name of ['--help', 'memory list', 'memory search'] as const) {
      const ms = median(rounds.map((round) => round[name]));
      report(
        `\`${name}\`, against \`node -e 0\``,
        `${(ms / node).toFixed(2)}x (${Math.round(ms)} ms)`,
        name === '--help' ? '2x' : '2.5x',
      );
    }
  });
}

export async function benchCommands(size: keyof typeof sizes) {
  const [warm, cold] = await measure(sizes[size]);
  console.log(`\n| Command, on the ${size} project | Warm (ms) | Cold (ms) |\n| --- | --: | --: |`);
  for (const [name, ms] of warm) console.log(`| \`${name}\` | ${ms} | ${cold.get(name)} |`);
}
