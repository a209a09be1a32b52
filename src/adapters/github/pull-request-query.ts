import * as z from 'zod';
import { type RepositoryFacts, readWithFacts } from './facts.ts';
import { checksFields, checksSchema } from './checks.ts';
import { actorFields, actorSchema, pullRequestFields, pullRequestSchema } from './fields.ts';
import type { GitHub } from './gh.ts';
import { graphql, literal } from './graphql.ts';
import { allPages, nodesOf, type Page, pageInfo, pageOf } from './pages.ts';
import { parseData } from './request.ts';

const postFields = `id body author { ${actorFields} }`;
const postSchema = z.object({ id: z.string(), body: z.string(), author: actorSchema });
const statedSchema = postSchema.extend({ state: z.string() });

const threadPostFields = `${postFields} state fullDatabaseId diffHunk`;
const threadPostSchema = statedSchema.extend({ fullDatabaseId: z.coerce.string(), diffHunk: z.string() });

const threadFields = `id path line isResolved comments(first: 20) { nodes { ${threadPostFields} } ${pageInfo} }`;
const threadSchema = z.object({
  id: z.string(),
  path: z.string(),
  line: z.int().nullable(),
  isResolved: z.boolean(),
  comments: pageOf(threadPostSchema),
});

const connections = {
  reviewThreads: threadFields,
  reviews: `${postFields} state`,
  comments: postFields,
};

const firstPages = Object.entries(connections).map(
  ([name, fields]) => `${name}(first: 100) { nodes { ${fields} } ${pageInfo} }`,
);
const detailFields = `${pullRequestFields} title body author { ${actorFields} } baseRefName headRefOid mergeable
  isCrossRepository headRepositoryOwner { login } ${firstPages.join(' ')} ${checksFields}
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
  reviewThreads: pageOf(threadSchema),
  reviews: pageOf(statedSchema),
  comments: pageOf(postSchema),
  commits: checksSchema,
  closingIssuesReferences: nodesOf(z.object({ number: z.int(), repository: z.object({ id: z.string() }) })),
});
const nodeSchema = z
  .discriminatedUnion('__typename', [detailSchema, z.object({ __typename: z.literal('Issue') })])
  .nullable();

export type PullRequestNode = z.infer<typeof detailSchema>;

/** Reads the rest of a node's connection into its first page. */
async function complete<T>(
  github: GitHub,
  [type, id]: [string, string],
  [name, fields]: [string, string],
  schema: z.ZodType<T>,
  page: Page<T>,
): Promise<void> {
  page.nodes = await allPages(async (after) => {
    const more = `more: ${name}(first: 100, after: ${literal(after)}) { nodes { ${fields} } ${pageInfo} }`;
    const query = `query { node(id: ${literal(id)}) { ... on ${type} { ${more} } } }`;
    return (await graphql(github, query, z.object({ node: z.object({ more: pageOf(schema) }) }))).node.more;
  }, page);
}

async function readToEnd(github: GitHub, node: PullRequestNode): Promise<void> {
  const read = <T>(name: keyof typeof connections, schema: z.ZodType<T>, page: Page<T>): Promise<void> =>
    complete(github, ['PullRequest', node.id], [name, connections[name]], schema, page);
  await read('reviewThreads', threadSchema, node.reviewThreads);
  await read('reviews', statedSchema, node.reviews);
  await read('comments', postSchema, node.comments);
  for (const { id, comments } of node.reviewThreads.nodes) {
    const thread: [string, string] = ['PullRequestReviewThread', id];
    await complete(github, thread, ['comments', threadPostFields], threadPostSchema, comments);
  }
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
