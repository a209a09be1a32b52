import { type Command, Option } from 'commander';
import { issueStatuses, issueTypes, priorities } from '../../domain/labels.ts';
import { define, positiveInteger, repeated } from '../define.ts';

const type = (description: string): Option =>
  new Option('-t, --type <type>', description).choices(issueTypes);
const priority = (description: string): Option =>
  new Option('-p, --priority <priority>', description).choices(priorities);
const status = (description: string): Option =>
  new Option('--status <status>', description).choices(issueStatuses);

export function addIssue(program: Command): void {
  const issue = define(program, 'issue', 'Create, list and change GitHub issues', [
    'locus issue create "Add a login page" --type feature',
    'locus issue list --sprint Auth',
  ]).alias('i');

  define(issue, 'create <title>', 'Create an issue', [
    'locus issue create "Add a login page" --type feature --priority high',
    'locus issue create "Add a logout button" --sprint Auth --depends-on 3,4',
  ])
    .addOption(type('its type'))
    .addOption(priority('its priority'))
    .option('-s, --sprint <name>', 'add it to the end of this sprint')
    .option('-b, --body <text>', 'its description')
    .option('--depends-on <issues>', 'issues that must land first, or "none"', repeated)
    .option('--json', 'print JSON')
    .action(async (title, options) => (await import('../actions/issue-edits.ts')).create(title, options));

  define(issue, 'list', 'List issues, newest first', ['locus issue list --sprint Auth --status failed'])
    .option('-s, --sprint <name>', 'only this sprint')
    .addOption(priority('only this priority'))
    .addOption(status('only this status'))
    .addOption(
      new Option('--state <state>', 'only this state').choices(['open', 'closed', 'all']).default('open'),
    )
    .option('-l, --label <name>', 'only with this label; may be repeated', repeated)
    .option('--mine', 'only those assigned to you')
    .option('-n, --limit <count>', 'the most to list', positiveInteger, 50)
    .option('--json', 'print JSON')
    .action(async (options) => (await import('../actions/issue.ts')).list(options));

  define(issue, 'show <issue>', 'Show an issue, with the comments that an agent would get', [
    'locus issue show 42',
  ])
    .option('--json', 'print JSON')
    .action(async (reference, options) => (await import('../actions/issue.ts')).view(reference, options));

  define(issue, 'label <issues...>', 'Change the labels or the sprint of issues', [
    'locus issue label 42 43 --priority high --sprint Auth',
    'locus issue label 42 --add locus:auto',
  ])
    .addOption(type('replace the type'))
    .addOption(priority('replace the priority'))
    .addOption(status('replace the status'))
    .option('-s, --sprint <name>', 'move them to the end of this sprint')
    .option('--add <label>', 'add a label; may be repeated', repeated)
    .option('--remove <label>', 'remove a label; may be repeated', repeated)
    .option('--json', 'print JSON')
    .action(async (references, options) =>
      (await import('../actions/issue-edits.ts')).label(references, options),
    );

  define(issue, 'close <issues...>', 'Close issues', ['locus issue close 42 --reason not-planned'])
    .addOption(
      new Option('--reason <reason>', 'why').choices(['completed', 'not-planned']).default('completed'),
    )
    .option('--json', 'print JSON')
    .action(async (references, options) =>
      (await import('../actions/issue-edits.ts')).close(references, options),
    );
}
