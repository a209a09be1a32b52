// The GraphQL fields that reviews, checks and a watch read.
import { headOid } from './pull-requests.ts';
import { actor, type Resolvers } from './resolvers.ts';
import { type Check, nodeOf, type State } from './state.ts';

const author: Resolvers[string][string] = (source) => actor(source.author);

function asContext({ name, state, log, databaseId }: Check) {
  if (log === undefined) return { type: 'StatusContext', context: name, state };
  const checkSuite = { workflowRun: { workflow: { name: 'CI' } } };
  return { type: 'CheckRun', name, databaseId, checkSuite, conclusion: state === 'PENDING' ? null : state };
}

function rollup(state: State, commit: () => string) {
  const oid = state.checks.length > 0 && commit();
  const checks = state.checks.filter((check) => check.commit === oid);
  const worst = ['FAILURE', 'PENDING', 'SUCCESS'].find((one) => checks.some((check) => check.state === one));
  return worst ? { state: worst, contexts: checks.map(asContext) } : null;
}

export const reviewResolvers: Resolvers = {
  Query: {
    node: (_, { id }, state) =>
      nodeOf<{ id: string }>(
        [...state.pullRequests, ...state.pullRequests.flatMap(({ threads }) => threads)],
        id,
      ),
  },
  PullRequest: {
    viewerDidAuthor: (source, _, state) => source.author === state.viewer,
    reviewThreads: ({ threads }) => threads,
    commits: (source, _, state) => [
      { commit: { statusCheckRollup: rollup(state, () => headOid(state, source)) } },
    ],
    mergeable: ({ base, number }, _, state) => {
      try {
        state.remote.git('merge-tree', '--write-tree', base, `refs/pull/${number}/head`);
        return 'MERGEABLE';
      } catch {
        return 'CONFLICTING';
      }
    },
  },
  PullRequestReview: { author },
  PullRequestReviewComment: {
    author,
    fullDatabaseId: ({ databaseId }) => String(databaseId),
    diffHunk: () => '',
  },
};
