// The GraphQL fields that reviews, checks and a watch read.
import { headOid } from './pull-requests.ts';
import { actor, type Resolvers } from './resolvers.ts';
import { type Check, type Issue, nodeOf, type State, unseen } from './state.ts';

const author: Resolvers[string][string] = (source) => actor(source.author);
const doer: Resolvers[string][string] = (event) => actor(event.actor);

function asContext({ name, state, log, databaseId }: Check) {
  if (log === undefined) return { type: 'StatusContext', context: name, state };
  const checkSuite = { workflowRun: { workflow: { name: 'CI' } } };
  return { type: 'CheckRun', name, databaseId, checkSuite, conclusion: state === 'PENDING' ? null : state };
}

function rollup(state: State, commit: () => string) {
  const oid = state.checks.length > 0 && commit();
  const checks = state.checks.filter((check) => check.commit === oid);
  const worst = ['FAILURE', 'PENDING', 'SUCCESS'].find((one) => checks.some((check) => check.state === one));
  const contexts = checks.map((check) =>
    check.log === undefined || state.seesCheckRuns ? asContext(check) : unseen,
  );
  return worst ? { state: worst, contexts } : null;
}

export const reviewResolvers: Resolvers = {
  Query: {
    node: (_, { id }, state) =>
      nodeOf<{ id: string }>(
        [...state.issues, ...state.pullRequests, ...state.pullRequests.flatMap(({ threads }) => threads)],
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
  Issue: {
    timelineItems: ({ events }: Issue, { itemTypes }) =>
      events.filter(({ type }) => itemTypes.includes(type.replaceAll(/\B[A-Z]/g, '_$&').toUpperCase())),
    userContentEdits: ({ events }: Issue) =>
      events.filter(({ type }) => type === 'UserContentEdit').toReversed(),
  },
  LabeledEvent: { actor: doer },
  RenamedTitleEvent: { actor: doer },
  UserContentEdit: { editor: doer, editedAt: ({ createdAt }) => createdAt },
  PullRequestReview: { author },
  PullRequestReviewComment: {
    author,
    fullDatabaseId: ({ databaseId }) => String(databaseId),
    diffHunk: () => '',
  },
};
