import type { Issue, IssueSummary } from '../../domain/issue.ts';
import { priorityOf, statusOf, typeOf } from '../../domain/labels.ts';
import { count, oneLine, paragraphs } from '../../domain/text.ts';
import { table } from './table.ts';

export function statusText({ state, labels }: Pick<IssueSummary, 'state' | 'labels'>): string {
  return state === 'closed' ? state : (statusOf(labels) ?? state);
}

export function renderIssues(issues: IssueSummary[]): string {
  return table(
    issues.map((issue) => [
      `#${issue.number}`,
      oneLine(issue.title, 60),
      statusText(issue),
      priorityOf(issue.labels),
      typeOf(issue.labels),
      issue.milestone?.title,
    ]),
  );
}

export function renderIssue(issue: Issue): string {
  const { dependsOn, comments, untrustedComments } = issue;
  const facts = [
    ['State', issue.state],
    ['Author', issue.author],
    ['Labels', issue.labels.join(', ')],
    ['Sprint', issue.milestone?.title],
    ['Depends on', dependsOn && (dependsOn.map((number) => `#${number}`).join(', ') || 'none')],
    ...issue.openPullRequests.map(({ url }) => ['Pull request', url]),
  ];
  return paragraphs(
    `#${issue.number} ${issue.title}\n${issue.url}`,
    table(facts.filter(([, value]) => value)),
    issue.body,
    ...comments.map(({ author, createdAt, body }) => `${author} on ${createdAt.slice(0, 10)}:\n${body}`),
    untrustedComments > 0 &&
      `Left out, as from an agent's prompt: ${count(untrustedComments, 'comment')} without known write access.`,
  );
}
