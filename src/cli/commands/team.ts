import { type Command, Option } from 'commander';
import { define, repeated } from '../define.ts';
import { type TeamRunOptions, withRunOptions } from './run-options.ts';

export function addTeam(program: Command): void {
  const team = define(program, 'team', 'Give a request to a team of agents, and apply its result', [
    'locus team run "Add a dark theme" --image mockup.png',
    'locus team apply last',
  ]);
  const add = (usage: string, description: string, example: string): Command =>
    define(team, usage, description, [`locus team ${example}`]).option('--json', 'print JSON');

  const run = define(team, 'run [request...]', 'Plan a request, ask for approval, then do and review it', [
    'locus team run "Add a dark theme" --image mockup.png',
    'locus team run "@backend cache the search, and have @tester design the tests"',
    'locus team run --issue 42 --yes',
  ])
    .option('--team <name>', 'the team (default: the one mentioned, or the default team)')
    .option('--image <path>', 'an image for the dispatcher and the first coding job (repeatable)', repeated)
    .option('--issue <number>', 'add an issue to the request')
    .addOption(
      new Option('--pool', 'use the pool, which pushes your uncommitted files to the remote').conflicts(
        'image',
      ),
    )
    .option('-y, --yes', 'approve the plan without asking');
  withRunOptions(run).action(async (words: string[], options: TeamRunOptions) =>
    (await import('../actions/team-run.ts')).run(words.join(' '), options),
  );

  add('approve <run>', "Approve a run's plan, and follow the run", 'approve last')
    .option('--detach', 'leave the run to go on in the background')
    .action(async (id, options) => (await import('../actions/team-steer.ts')).approve(id, options));
  add('edit <run>', "Edit a run's plan in $EDITOR", 'edit last').action(async (id, options) =>
    (await import('../actions/team-steer.ts')).edit(id, options),
  );
  add('cancel <run>', 'End a run', 'cancel last').action(async (id, options) =>
    (await import('../actions/team-steer.ts')).cancel(id, options),
  );

  add('diff <run>', "Print a run's work as a patch", 'diff last').action(async (id, options) =>
    (await import('../actions/team-result.ts')).diff(id, options),
  );
  add('apply <run>', "Write a run's work into your files, unstaged", 'apply last').action(
    async (id, options) => (await import('../actions/team-result.ts')).apply(id, options),
  );
  add('discard <run>', "Delete a run's private commits and worktrees", 'discard last').action(
    async (id, options) => (await import('../actions/team-result.ts')).discard(id, options),
  );

  add('list', 'List the teams', 'list').action(async (options) =>
    (await import('../actions/team.ts')).list(options),
  );
  add('show [name]', "Show a team's members, policy and budget", 'show default').action(
    async (name, options) => (await import('../actions/team.ts')).showTeam(name, options),
  );
  define(team, 'init', 'Write the built-in team to .locus/teams.yaml, to edit', ['locus team init']).action(
    async () => (await import('../actions/team.ts')).init(),
  );
}
