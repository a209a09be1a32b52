import * as z from 'zod';
import type { IssueSummary } from '../../domain/issue.ts';
import { hasLabel, isOrderLabel, orderLabel } from '../../domain/labels.ts';
import { hasMarker, withMarker } from '../../domain/posts.ts';
import { checkLogin } from './facts.ts';
import { stateSchema, summaryFields, summarySchema } from './fields.ts';
import type { GitHub } from './gh.ts';
import { literal, queryRepository } from './graphql.ts';
import { changeLabels } from './labels.ts';
import { nodesOf } from './pages.ts';
import { type Once, rest } from './request.ts';

interface NewIssue {
  title: string;
  body: string;
  labels: string[];
  /** The milestone's number. */
  milestone?: number;
}

const writtenSchema = z
  .object({
    node_id: z.string(),
    number: z.int(),
    title: z.string(),
    state: stateSchema,
    html_url: z.string(),
    labels: z.array(z.object({ name: z.string() }).transform(({ name }) => name)),
    milestone: summarySchema.shape.milestone,
  })
  .transform(({ node_id: id, html_url: url, ...issue }): IssueSummary => ({ id, url, ...issue }));

/** Looks among the user's latest issues, because search lags behind writes. */
async function findCreated(github: GitHub, key: string): Promise<IssueSummary | undefined> {
  const { viewer } = await checkLogin(github);
  const fields = `issues(filterBy: { createdBy: ${literal(viewer)} }, orderBy: { field: CREATED_AT, direction: DESC }, first: 100) {
    nodes { ${summaryFields} body } }`;
  const schema = z.object({ issues: nodesOf(summarySchema.extend({ body: z.string() })) });
  const { issues } = await queryRepository(github, fields, schema);
  return issues.flatMap(({ body, ...issue }) => (hasMarker(body, key) ? issue : []))[0];
}

/** `dropped` names the labels and milestone that GitHub left off in silence, as it does without write access. */
export async function createIssue(
  github: GitHub,
  wanted: NewIssue,
  once?: Once,
): Promise<{ issue: IssueSummary; dropped: string[] }> {
  const { title, labels, milestone } = wanted;
  const body = { title, labels, milestone, body: once ? withMarker(wanted.body, once.key) : wanted.body };
  const earlier = once?.retried ? await findCreated(github, once.key) : undefined;
  const issue = earlier ?? (await rest(github, { method: 'POST', path: 'issues', body }, writtenSchema));
  const dropped = labels.filter((label) => !hasLabel(issue.labels, label));
  return { issue, dropped: milestone && !issue.milestone ? [...dropped, 'the milestone'] : dropped };
}

/** Sets only the fields that are given. Labels change through `changeLabels`, which spares the user's own. */
export function updateIssue(
  github: GitHub,
  number: number,
  fields: { body?: string; milestone?: number; state?: 'closed'; state_reason?: 'completed' | 'not_planned' },
): Promise<IssueSummary> {
  return rest(github, { method: 'PATCH', path: `issues/${number}`, body: fields }, writtenSchema);
}

/** Leaves each issue with one `order:N` label. Those that have it already cost nothing. */
export function setIssueOrders(
  github: GitHub,
  issues: readonly (Pick<IssueSummary, 'id' | 'labels'> & { order: number })[],
): Promise<void> {
  const changes = issues.map(({ id, labels, order }) => {
    const wanted = orderLabel(order);
    return {
      id,
      add: hasLabel(labels, wanted) ? [] : [wanted],
      remove: labels.filter((label) => isOrderLabel(label) && label.toLowerCase() !== wanted),
    };
  });
  return changeLabels(
    github,
    changes.filter(({ add, remove }) => add.length + remove.length > 0),
  );
}
