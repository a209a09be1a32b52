import * as z from 'zod';
import { issueBranch } from '../../domain/issue.ts';
import { type RepositoryFacts, readWithFacts } from './facts.ts';
import {
  actorFields,
  actorSchema,
  pullRequestFields,
  pullRequestSchema,
  stateSchema,
  summaryFields,
  summarySchema,
} from './fields.ts';
import type { GitHub } from './gh.ts';
import { literal } from './graphql.ts';
import { completeList, selectPage } from './lists.ts';
import { nodesOf, pageOf } from './pages.ts';
import { isRefusal, parseData } from './request.ts';

const comments = {
  name: 'comments',
  fields: `author { ${actorFields} } body createdAt`,
  node: z.object({ author: actorSchema, body: z.string(), createdAt: z.string() }),
};

const claimFields = `nodes { ${pullRequestFields} isCrossRepository author { ${actorFields} } }`;
const claimSchema = pullRequestSchema.extend({ isCrossRepository: z.boolean(), author: actorSchema });
/** A pull request that may be work on an issue or a branch. */
export type Claim = z.infer<typeof claimSchema>;

/** Older Enterprise hosts lack these. */
const newerFields = {
  blockedBy: 'blockedBy(first: 100) { nodes { number state repository { id } } }',
  closedByPullRequestsReferences: `closedByPullRequestsReferences(first: 20) { ${claimFields} }`,
};
const lacking = new Set<string>();

const issueSchema = summarySchema.extend({
  __typename: z.literal('Issue'),
  body: z.string(),
  author: actorSchema,
  comments: pageOf(comments.node),
  blockedBy: nodesOf(
    z.object({ number: z.int(), state: stateSchema, repository: z.object({ id: z.string() }) }),
  ).default([]),
  closedByPullRequestsReferences: nodesOf(claimSchema).nullish(),
});
const nodeSchema = z
  .discriminatedUnion('__typename', [issueSchema, z.object({ __typename: z.literal('PullRequest') })])
  .nullable();
export type IssueNode = z.infer<typeof issueSchema>;

export interface IssueBatch {
  facts: RepositoryFacts;
  nodes: { number: number; node: z.infer<typeof nodeSchema> }[];
  /** The open pull requests from the issues' branches and from `branches`. */
  claims: Claim[];
}

async function readBatch(github: GitHub, numbers: number[], heads: string[]): Promise<IssueBatch> {
  const { host } = github.repository;
  const offered = Object.entries(newerFields).filter(([name]) => !lacking.has(`${host} ${name}`));
  const issueFields = `${summaryFields} body author { ${actorFields} }
    ${selectPage(comments)} ${offered.map(([, selection]) => selection).join(' ')}`;
  const fields = [
    ...numbers.map((number) => `i${number}: issueOrPullRequest(number: ${number}) { __typename ...issue }`),
    ...heads.map(
      (head, i) =>
        `h${i}: pullRequests(headRefName: ${literal(head)}, states: OPEN, first: 20) { ...claims }`,
    ),
  ];
  const fragments = [
    numbers.length > 0 ? `fragment issue on Issue { ${issueFields} }` : '',
    heads.length > 0 ? `fragment claims on PullRequestConnection { ${claimFields} }` : '',
  ];
  try {
    const { facts, data } = await readWithFacts(github, fields.join(' '), fragments.join(' '));
    return {
      facts,
      nodes: numbers.map((number) => ({ number, node: parseData(data[`i${number}`], nodeSchema) })),
      claims: heads.flatMap((_, i) => parseData(data[`h${i}`], nodesOf(claimSchema))),
    };
  } catch (error) {
    const unknown = offered.find(([name]) => isRefusal(error, 422, new RegExp(`'${name}' doesn't exist`)));
    if (!unknown) throw error;
    lacking.add(`${host} ${unknown[0]}`);
    return readBatch(github, numbers, heads);
  }
}

/** One request, and one more for each further page of an issue's comments. */
export async function queryIssues(
  github: GitHub,
  numbers: number[],
  branches: string[],
): Promise<IssueBatch> {
  const batch = await readBatch(github, numbers, [...numbers.map(issueBranch), ...branches]);
  for (const { node } of batch.nodes) {
    if (node?.__typename === 'Issue')
      await completeList(github, { type: 'Issue', id: node.id }, comments, node.comments);
  }
  return batch;
}
