import { type Command, Option } from 'commander';
import { define } from '../define.ts';
import { type PlanOptions, withRunOptions } from './run-options.ts';

function withPlanOptions(command: Command): Command {
  return withRunOptions(
    command
      .option('--sprint <name>', "the sprint's name (default: the planner's choice)")
      .option('-y, --yes', 'approve the plan without asking')
      .addOption(
        new Option('--dry-run', 'show and save the plan, and write nothing to GitHub').conflicts('yes'),
      ),
  );
}

// `plan` takes the flags that it shares with a subcommand, wherever they stand, so each reads them from both.
export function addPlan(program: Command): void {
  const plan = define(
    program,
    'plan [directive...]',
    'Have an agent split a goal into the issues of a sprint',
    [
      'locus plan "Add sign-in with OAuth"',
      'locus plan --from-issues --sprint "Clean-up"',
      'locus plan approve last',
    ],
  ).option('--from-issues', "order and link open issues: the sprint's, or else those in no milestone");
  withPlanOptions(plan).action(async (words: string[], options: PlanOptions) =>
    (await import('../actions/plan-run.ts')).create(words.join(' '), options),
  );

  define(plan, 'list', 'List the saved plans', ['locus plan list'])
    .option('--json', 'print JSON')
    .action(async () => (await import('../actions/plan.ts')).list(plan.opts()));

  define(plan, 'show <id>', 'Show a plan, with its critical path', ['locus plan show last'])
    .option('--json', 'print JSON')
    .action(async (id) => (await import('../actions/plan.ts')).showPlan(id, plan.opts()));

  define(plan, 'edit <id>', 'Edit a plan in $EDITOR', ['locus plan edit last'])
    .option('--json', 'print JSON')
    .action(async (id) => (await import('../actions/plan.ts')).edit(id, plan.opts()));

  withPlanOptions(
    define(plan, 'refine <id> <feedback...>', 'Have the planner change a plan', [
      'locus plan refine last "Split the API issue in two"',
    ]),
  ).action(async (id, words) =>
    (await import('../actions/plan-run.ts')).refine(id, words.join(' '), plan.opts()),
  );

  define(plan, 'approve <id> [sprint]', "Create a plan's milestone and issues", [
    'locus plan approve last "Sign-in"',
  ])
    .option('--detach', 'leave it to go on in the background')
    .option('--json', 'print JSON')
    .action(async (id, sprint) =>
      (await import('../actions/plan-run.ts')).approve(id, { ...plan.opts(), ...(sprint && { sprint }) }),
    );
}
