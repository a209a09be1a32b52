import { parseDependencies } from '../../domain/dependencies.ts';
import { type Issue, issueBranch, type IssueLookup } from '../../domain/issue.ts';
import { hasMarker, withoutMarker } from '../../domain/posts.ts';
import type { PullRequest } from '../../domain/pull-request.ts';
import type { RepositoryFacts } from './facts.ts';
import type { GitHub } from './gh.ts';
import { type Claim, type IssueNode, queryIssues } from './issue-query.ts';
import { batches } from './pages.ts';
import { trustedAmong } from './trust.ts';

interface Options {
  trustedBots?: readonly string[];
  /** More branches whose open pull requests are wanted. */
  branches?: string[];
}

interface IssueReading {
  facts: RepositoryFacts;
  /** One for each distinct number, in the order asked. */
  lookups: IssueLookup[];
  /** Those of them that are issues. */
  issues: Issue[];
  /** The open pull requests from `branches`. */
  pullRequests: PullRequest[];
}

/** Anyone can open a pull request from a fork, so a stranger's must not keep Locus from an issue. */
function credible(claims: Claim[], trusted: Set<string>): PullRequest[] {
  const distinct = [...new Map(claims.map((claim) => [claim.id, claim])).values()];
  return distinct.flatMap(({ isCrossRepository, author, ...pullRequest }) =>
    pullRequest.state === 'open' && (!isCrossRepository || trusted.has(author)) ? pullRequest : [],
  );
}

function toIssue(
  github: GitHub,
  facts: RepositoryFacts,
  node: IssueNode,
  claims: Claim[],
  trusted: Set<string>,
): Issue {
  const { id, number, title, state, url, labels, milestone, author } = node;
  const body = withoutMarker(node.body);
  const others = node.comments.nodes.filter((comment) => !hasMarker(comment.body));
  const comments = others.filter((comment) => trusted.has(comment.author));
  const blockedBy = node.blockedBy.flatMap(({ repository, ...blocker }) =>
    repository.id === facts.id ? blocker : [],
  );
  const written = parseDependencies(body, github.repository);
  const declared = new Set([...(written ?? []), ...blockedBy.map((blocker) => blocker.number)]);
  const fromBranch = claims.filter(({ head }) => head === issueBranch(number));
  return {
    id,
    number,
    title,
    state,
    url,
    labels,
    milestone,
    author,
    body,
    comments,
    untrustedComments: others.length - comments.length,
    blockedBy,
    dependsOn: written || declared.size > 0 ? [...declared] : undefined,
    openPullRequests: credible([...fromBranch, ...(node.closedByPullRequestsReferences ?? [])], trusted),
  };
}

/** Reads issues whole: one request for each 50, and one more when someone's write access is in question. */
export async function readIssues(
  github: GitHub,
  numbers: readonly number[],
  { trustedBots = [], branches = [] }: Options = {},
): Promise<IssueReading> {
  const [first = [], ...later] = batches([...new Set(numbers)], 50);
  const read = await Promise.all([
    queryIssues(github, first, branches),
    ...later.map((batch) => queryIssues(github, batch, [])),
  ]);
  const { facts } = read[0];
  const nodes = read.flatMap((batch) => batch.nodes);
  const claims = read.flatMap((batch) => batch.claims);

  const found = nodes.flatMap(({ node }) => (node?.__typename === 'Issue' ? node : []));
  const comments = found.flatMap((issue) => issue.comments.nodes).filter(({ body }) => !hasMarker(body));
  const forks = [...claims, ...found.flatMap((issue) => issue.closedByPullRequestsReferences ?? [])].filter(
    (claim) => claim.isCrossRepository,
  );
  const authors = [...comments, ...forks].map(({ author }) => author);
  const trusted = await trustedAmong(github, facts, authors, trustedBots);

  const lookups = nodes.map(({ number, node }): IssueLookup => {
    if (node?.__typename !== 'Issue') return { kind: node ? 'pull-request' : 'missing', number };
    return { kind: 'issue', number, issue: toIssue(github, facts, node, claims, trusted) };
  });
  const pullRequests = credible(claims, trusted).filter(({ head }) => branches.includes(head));
  const issues = lookups.flatMap((lookup) => (lookup.kind === 'issue' ? lookup.issue : []));
  return { facts, lookups, issues, pullRequests };
}
