import { dependencyLine } from '../dependencies.ts';
import type { Issue } from '../issue.ts';
import { describeIssue } from '../issue-jobs.ts';
import { quoteModelText } from '../posts.ts';
import { promptBudget } from '../prompt.ts';
import { fenced, keepStart, oneLine, paragraphs } from '../text.ts';
import type { Draft, PlannedIssue } from './plan.ts';

const shape = `Each issue is done by an agent that sees only that issue and the repository, and issues run at the same \
time unless one depends on the other. So:

- List in \`dependsOn\` the ids of the issues whose code this one needs, and no others. Keep the longest chain short.
- List in \`files\` the files that the issue will create or change. Issues that may run at the same time should \
touch different files.
- Put the issues in the order in which one person would do them, and give the sprint a short name.`;

const newIssues = `Study the repository, and split the directive below into the issues of one sprint. Each is a change \
that passes the project's tests by itself, with a description that stands alone and acceptance criteria that can be \
checked. An id is a word or two, such as \`login-form\`; name no other issue in a description.`;

const existingIssues = `Study the repository, and arrange the issues below into one sprint. Use each issue's number as \
its id, and leave its description and acceptance criteria empty. Add no issue, and leave one out only if a directive \
rules it out.`;

export function plannerTask(directive: string, existing?: Issue[]): string {
  const share = Math.floor(promptBudget.task / 2 / (existing?.length ?? 1));
  return paragraphs(
    existing ? existingIssues : newIssues,
    shape,
    directive && `## The directive\n\n${directive}`,
    ...(existing ?? []).map((issue) => keepStart(describeIssue(issue), share)),
  );
}

export function refinement({ sprint, issues }: Draft, feedback: string): string {
  return paragraphs(
    '## The plan so far',
    fenced(JSON.stringify({ sprint, issues }), 'json'),
    '## What the user wants changed',
    feedback,
    'Give the whole plan again, and keep what this does not touch.',
  );
}

export function issueBody({ description, acceptanceCriteria, files }: PlannedIssue, needs: number[]): string {
  const list = (title: string, bullet: string, items: string[]): string | false =>
    items.length > 0 &&
    `## ${title}\n\n${items.map((item) => `${bullet} ${quoteModelText(oneLine(item, 2000))}`).join('\n')}`;
  return paragraphs(
    dependencyLine(needs),
    quoteModelText(description),
    list('Acceptance criteria', '- [ ]', acceptanceCriteria),
    list(
      'Likely files',
      '-',
      files.map((file) => `\`${file}\``),
    ),
  );
}

/** An issue's body with the dependencies that it does not declare yet, or nothing if it needs no change. */
export function linkedBody({ body, dependsOn }: Issue, needs: number[]): string | undefined {
  const missing = needs.filter((number) => !dependsOn?.includes(number));
  if (dependsOn && missing.length === 0) return undefined;
  return paragraphs(dependencyLine(missing), body.replace(/^Depends on: none$\s*/im, ''));
}
