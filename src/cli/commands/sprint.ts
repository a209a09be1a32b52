import { type Command, InvalidArgumentError } from 'commander';
import { define } from '../define.ts';

function day(value: string): string {
  // Reading it back refuses 30 February, which Date would take for a day in March.
  if (new Date(value).toJSON()?.slice(0, 10) === value) return value;
  throw new InvalidArgumentError('Expected a day, as in 2030-01-31.');
}

export function addSprint(program: Command): void {
  const sprint = define(program, 'sprint', 'Create, order and close sprints, which are GitHub milestones', [
    'locus sprint create Auth',
    'locus sprint show Auth',
  ]).alias('s');

  define(sprint, 'create <name>', 'Create a sprint', ['locus sprint create Auth --due 2030-01-31'])
    .option('--due <day>', 'when it is due, as YYYY-MM-DD', day)
    .option('--description <text>', 'what it is for')
    .option('--json', 'print JSON')
    .action(async (name, options) => (await import('../actions/sprint.ts')).create(name, options));

  define(sprint, 'list', 'List the open sprints and their progress', ['locus sprint list --all'])
    .option('--all', 'closed ones too')
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../actions/sprint.ts')).list(options));

  define(sprint, 'show <name>', "Show a sprint's issues, their graph and its critical path", [
    'locus sprint show Auth',
  ])
    .option('--json', 'print JSON')
    .action(async (name, options) => (await import('../actions/sprint.ts')).view(name, options));

  define(sprint, 'order <name> <issues...>', 'Put these issues first; finished ones stay put', [
    'locus sprint order Auth 17 15 16',
  ])
    .option('--json', 'print JSON')
    .action(async (name, references, options) =>
      (await import('../actions/sprint.ts')).order(name, references, options),
    );

  define(sprint, 'close <name>', 'Close a sprint; its open issues stay open', ['locus sprint close Auth'])
    .option('--json', 'print JSON')
    .action(async (name, options) => (await import('../actions/sprint.ts')).close(name, options));
}
