import * as z from 'zod';
import type { IssueSummary } from '../../domain/issue.ts';
import { hasLabel } from '../../domain/labels.ts';
import { summaryFields, summarySchema } from './fields.ts';
import type { GitHub } from './gh.ts';
import { graphql, inRepository } from './graphql.ts';
import { pageInfo, pageOf } from './pages.ts';

interface Filter {
  state: 'open' | 'closed' | 'all';
  /** An issue must have all of them. */
  labels: string[];
  milestone?: number;
  assignee?: string;
  limit: number;
}

const listSchema = z.object({ repository: z.object({ issues: pageOf(summarySchema) }) });

/** The newest issues that match. `more` says whether the limit left any out. */
export async function listIssues(
  github: GitHub,
  { state, labels, milestone, assignee, limit }: Filter,
): Promise<{ issues: IssueSummary[]; more: boolean }> {
  const fields = `issues(filterBy: $filter, orderBy: { field: CREATED_AT, direction: DESC }, first: 100, after: $after) {
    nodes { ${summaryFields} } ${pageInfo} }`;
  const query = `query($filter: IssueFilters, $after: String) { ${inRepository(github, fields)} }`;
  const filter = {
    states: state === 'all' ? undefined : [state.toUpperCase()],
    // GitHub would list what has any of the labels, so it gets one, and the others are checked here.
    labels: labels.length > 0 ? labels.slice(0, 1) : undefined,
    milestoneNumber: milestone?.toString(),
    assignee,
  };
  const issues: IssueSummary[] = [];
  let after: string | undefined;
  do {
    const page = (await graphql(github, query, listSchema, { variables: { filter, after } })).repository
      .issues;
    issues.push(...page.nodes.filter((issue) => labels.every((label) => hasLabel(issue.labels, label))));
    after = page.next;
  } while (after && issues.length <= limit);
  return { issues: issues.slice(0, limit), more: issues.length > limit };
}
