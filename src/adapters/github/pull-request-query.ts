import * as z from 'zod';
import { type RepositoryFacts, readWithFacts } from './facts.ts';
import { checksFields, checksSchema } from './checks.ts';
import { actorFields, actorSchema, pullRequestFields, pullRequestSchema } from './fields.ts';
import type { GitHub } from './gh.ts';
import { completeList, selectPage } from './lists.ts';
import { nodesOf, pageInfo, pageOf } from './pages.ts';
import { parseData } from './request.ts';

const comments = {
  name: 'comments',
  fields: `id body author { ${actorFields} }`,
  node: z.object({ id: z.string(), body: z.string(), author: actorSchema }),
};
const reviews = {
  name: 'reviews',
  fields: `${comments.fields} state`,
  node: comments.node.extend({ state: z.string() }),
};
const threadPosts = {
  name: 'comments',
  fields: `${reviews.fields} fullDatabaseId diffHunk`,
  node: reviews.node.extend({ fullDatabaseId: z.coerce.string(), diffHunk: z.string() }),
};
const threads = {
  name: 'reviewThreads',
  fields: `id path line isResolved comments(first: 20) { nodes { ${threadPosts.fields} } ${pageInfo} }`,
  node: z.object({
    id: z.string(),
    path: z.string(),
    line: z.int().nullable(),
    isResolved: z.boolean(),
    comments: pageOf(threadPosts.node),
  }),
};

const detailFields = `${pullRequestFields} title body author { ${actorFields} } baseRefName headRefOid mergeable
  isCrossRepository headRepositoryOwner { login } ${checksFields}
  ${selectPage(threads)} ${selectPage(reviews)} ${selectPage(comments)}
  closingIssuesReferences(first: 100) { nodes { number repository { id } } }`;

const detailSchema = pullRequestSchema.extend({
  __typename: z.literal('PullRequest'),
  title: z.string(),
  body: z.string(),
  author: actorSchema,
  baseRefName: z.string(),
  headRefOid: z.string(),
  mergeable: z.string(),
  isCrossRepository: z.boolean(),
  headRepositoryOwner: z.object({ login: z.string() }).nullable(),
  reviewThreads: pageOf(threads.node),
  reviews: pageOf(reviews.node),
  comments: pageOf(comments.node),
  commits: checksSchema,
  closingIssuesReferences: nodesOf(z.object({ number: z.int(), repository: z.object({ id: z.string() }) })),
});
const nodeSchema = z
  .discriminatedUnion('__typename', [detailSchema, z.object({ __typename: z.literal('Issue') })])
  .nullable();

export type PullRequestNode = z.infer<typeof detailSchema>;

async function readToEnd(github: GitHub, node: PullRequestNode): Promise<void> {
  const pullRequest = { type: 'PullRequest', id: node.id };
  await completeList(github, pullRequest, threads, node.reviewThreads);
  await completeList(github, pullRequest, reviews, node.reviews);
  await completeList(github, pullRequest, comments, node.comments);
  for (const { id, comments: posts } of node.reviewThreads.nodes)
    await completeList(github, { type: 'PullRequestReviewThread', id }, threadPosts, posts);
}

/** One request, and one more for each further page. A number that is no pull request is left out. */
export async function queryPullRequests(
  github: GitHub,
  numbers: number[],
): Promise<{ facts: RepositoryFacts; nodes: PullRequestNode[] }> {
  const fields = numbers.map(
    (number) => `p${number}: issueOrPullRequest(number: ${number}) { __typename ...detail }`,
  );
  const fragment = numbers.length > 0 ? `fragment detail on PullRequest { ${detailFields} }` : '';
  const { facts, data } = await readWithFacts(github, fields.join(' '), fragment);
  const nodes = numbers
    .map((number) => parseData(data[`p${number}`], nodeSchema))
    .filter((node) => node?.__typename === 'PullRequest');
  for (const node of nodes) await readToEnd(github, node);
  return { facts, nodes };
}
