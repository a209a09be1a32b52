import * as z from 'zod';
import type { Post, PullRequestDetail } from '../../domain/pull-request.ts';
import type { RepositoryFacts } from './facts.ts';
import type { GitHub } from './gh.ts';
import { readList } from './lists.ts';
import { batches } from './pages.ts';
import { type PullRequestNode, queryPullRequests } from './pull-request-query.ts';
import { trustedAmong } from './trust.ts';

function authorsOf({ author, comments, reviews, reviewThreads }: PullRequestNode): string[] {
  const inThreads = reviewThreads.nodes.flatMap((thread) => thread.comments.nodes);
  return [author, ...[...comments.nodes, ...reviews.nodes, ...inThreads].map((post) => post.author)];
}

/** GitHub links issues only towards the default branch, so the lines that Locus writes are read as well. */
function issuesOf({ body, closingIssuesReferences }: PullRequestNode, facts: RepositoryFacts): number[] {
  const linked = closingIssuesReferences.filter(({ repository }) => repository.id === facts.id);
  const written = Array.from(body.matchAll(/^Closes #(\d{1,9})\s*$/gm), ([, number]) => Number(number));
  return [...new Set([...linked.map(({ number }) => number), ...written])];
}

function toDetail(node: PullRequestNode, facts: RepositoryFacts, trusted: Set<string>): PullRequestDetail {
  const { id, number, url, head, draft, state, title, body } = node;
  // The viewer sees their own review while they are still writing it.
  const counts = (post: Post & { state?: string }): boolean =>
    trusted.has(post.author) && post.state !== 'PENDING';
  return {
    id,
    number,
    url,
    head,
    draft,
    state,
    title,
    body,
    trusted: trusted.has(node.author),
    base: node.baseRefName,
    headCommit: node.headRefOid,
    fork: node.isCrossRepository ? (node.headRepositoryOwner?.login ?? 'ghost') : undefined,
    conflicting: node.mergeable === 'CONFLICTING',
    issues: issuesOf(node, facts),
    threads: node.reviewThreads.nodes.map(({ path, line, isResolved, comments: { nodes } }) => ({
      path,
      line: line ?? undefined,
      resolved: isResolved,
      replyTo: nodes[0]?.fullDatabaseId ?? '',
      hunk: nodes[0]?.diffHunk ?? '',
      posts: nodes.filter(counts),
    })),
    reviews: node.reviews.nodes
      .filter(counts)
      .map((review) => ({ ...review, asks: ['COMMENTED', 'CHANGES_REQUESTED'].includes(review.state) })),
    comments: node.comments.nodes.filter(counts),
    checks: node.commits,
  };
}

/** Reads pull requests whole: one request for each 10, and one more when someone's write access is in question. */
export async function readPullRequests(
  github: GitHub,
  numbers: readonly number[],
  trustedBots: readonly string[],
): Promise<{ facts: RepositoryFacts; pullRequests: PullRequestDetail[] }> {
  const [first = [], ...later] = batches([...new Set(numbers)], 10);
  const { facts, nodes } = await queryPullRequests(github, first);
  for (const batch of later) nodes.push(...(await queryPullRequests(github, batch)).nodes);
  const trusted = await trustedAmong(github, facts, nodes.flatMap(authorsOf), trustedBots);
  return { facts, pullRequests: nodes.map((node) => toDetail(node, facts, trusted)) };
}

const openPullRequests = {
  name: 'pullRequests',
  filter: 'states: OPEN',
  fields: 'number headRefName isCrossRepository viewerDidAuthor',
  node: z.object({
    number: z.int(),
    headRefName: z.string(),
    isCrossRepository: z.boolean(),
    viewerDidAuthor: z.boolean(),
  }),
};

/** The open pull requests from Locus's branches. A stranger can give a fork's branch any name. */
export async function listLocusPullRequests(github: GitHub): Promise<number[]> {
  return (await readList(github, openPullRequests))
    .filter((one) => one.headRefName.startsWith('locus/') && (!one.isCrossRepository || one.viewerDidAuthor))
    .map(({ number }) => number);
}
