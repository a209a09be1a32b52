// GraphQL fields by type. One that is not listed is read from the object; a list becomes a paged connection.
import { addLabel, edit, findLabel, relabel } from './issues.ts';
import { closedBy, headOid, pullRequestOf, requireDrafts } from './pull-requests.ts';
import {
  found,
  type Issue,
  itemOf,
  itemsOf,
  nodeOf,
  type PullRequest,
  Refusal,
  requireWrite,
  sameName,
  type State,
} from './state.ts';

export type Resolvers = Record<string, Record<string, (source: any, args: any, state: State) => unknown>>;

export function actor(login: string | undefined) {
  if (!login || login === 'ghost') return null;
  return login.endsWith('[bot]') ? { type: 'Bot', login: login.slice(0, -5) } : { type: 'User', login };
}

function listed<T extends Issue | PullRequest>(items: T[], args: any, state: State) {
  const { states, labels, orderBy, headRefName, createdBy, assignee, milestoneNumber } = {
    ...args,
    ...args.filterBy,
  };
  const milestone = state.milestones.find(({ number }) => String(number) === milestoneNumber);
  const matches = items.filter(
    (item) =>
      (!states || states.includes(item.state.toUpperCase())) &&
      // Unlike REST, GraphQL lists what has any of the labels.
      (!labels || labels.some((name: string) => item.labels.some((label) => sameName(label, name)))) &&
      (!headRefName || (item.type === 'PullRequest' && item.head === headRefName)) &&
      (!createdBy || item.author === createdBy) &&
      (!assignee || item.assignees.includes(assignee)) &&
      (!milestoneNumber || (milestone && item.milestone === milestone.title)),
  );
  if (orderBy?.field === 'UPDATED_AT') matches.sort((a, b) => a.updatedAt.localeCompare(b.updatedAt));
  return orderBy?.direction === 'DESC' ? matches.toReversed() : matches;
}

const item: Resolvers[string] = {
  state: (source) => source.state.toUpperCase(),
  author: (source) => actor(source.author),
  assignees: (source) => source.assignees.map(actor),
  labels: (source, _, state) =>
    source.labels.map((name: string) => findLabel(state, name) ?? addLabel(state, { name })),
  milestone: (source, _, state) => state.milestones.find(({ title }) => title === source.milestone),
  repository: (_, __, state) => state,
};

function changeLabels(direction: 'add' | 'remove'): Resolvers[string][string] {
  return (_, { input }, state) => {
    requireWrite(state);
    const { number } = nodeOf(itemsOf(state), input.labelableId);
    const names = input.labelIds.map((id: string) => nodeOf(state.labels, id).name);
    return { labelable: relabel(state, number, { [direction]: names }) };
  };
}

function setDraft(draft: boolean): Resolvers[string][string] {
  return (_, { input }, state) => {
    const pullRequest = nodeOf(state.pullRequests, input.pullRequestId);
    if (draft) requireDrafts(state);
    if (pullRequest.state !== 'open') throw new Refusal(422, 'Pull request is closed');
    return { pullRequest: Object.assign(pullRequest, { draft }) };
  };
}

export const resolvers: Resolvers = {
  Query: {
    viewer: (_, __, state) => actor(state.viewer),
    repository: (_, { owner, name }, state) =>
      found(
        sameName(`${owner}/${name}`, `${state.owner}/${state.name}`) ? state : undefined,
        `Could not resolve to a Repository with the name '${owner}/${name}'.`,
      ),
  },
  Repository: {
    owner: (state) => ({ type: 'Organization', login: state.owner }),
    viewerPermission: (state) => (state.collaborators[state.viewer] ?? 'read').toUpperCase(),
    defaultBranchRef: (state) =>
      state.remote.oid(state.defaultBranch) ? { name: state.defaultBranch } : null,
    issueOrPullRequest: (state, { number }) => itemOf(state, number),
    issue: (state: State, { number }) => found(state.issues.find((issue) => issue.number === number)),
    issues: (state, args) => listed(state.issues, args, state),
    pullRequest: (state, { number }) => pullRequestOf(state, number),
    pullRequests: (state, args) => listed(state.pullRequests, args, state),
    label: (state, { name }) => findLabel(state, name),
    milestone: (state: State, { number }) =>
      state.milestones.find((milestone) => milestone.number === number),
    milestones: (state: State, { states }) =>
      state.milestones.filter((milestone) => !states || states.includes(milestone.state.toUpperCase())),
    collaborators: (state: State, { login }) => {
      requireWrite(state, 'Must have push access to view repository collaborators.');
      return Object.keys(state.collaborators)
        .filter((name) => !login || sameName(name, login))
        .map(actor);
    },
  },
  RepositoryCollaboratorEdge: {
    permission: ({ node }, _, state) => state.collaborators[node.login]!.toUpperCase(),
  },
  Milestone: {
    state: item.state!,
    issues: ({ title }, args, state) =>
      listed(
        state.issues.filter((issue) => issue.milestone === title),
        args,
        state,
      ),
  },
  Issue: {
    ...item,
    blockedBy: (issue, _, state) => issue.blockedBy.map((number: number) => itemOf(state, number)),
    closedByPullRequestsReferences: (issue, { includeClosedPrs }, state) =>
      state.pullRequests.filter(
        (pullRequest) =>
          (includeClosedPrs || pullRequest.state !== 'closed') &&
          closedBy(state, pullRequest).includes(issue),
      ),
  },
  IssueComment: {
    author: item.author!,
    viewerDidAuthor: ({ author }, _, state) => author === state.viewer,
  },
  PullRequest: {
    ...item,
    isDraft: ({ draft }) => draft,
    headRefName: ({ head }) => head,
    baseRefName: ({ base }) => base,
    headRefOid: (pullRequest, _, state) => headOid(state, pullRequest),
    isCrossRepository: ({ fork }) => fork !== undefined,
    headRepositoryOwner: ({ fork }, _, state) => actor(fork ?? state.owner),
    closingIssuesReferences: (pullRequest, _, state) => closedBy(state, pullRequest),
  },
  Mutation: {
    createLabel: (_, { input }, state) => {
      requireWrite(state);
      nodeOf([state], input.repositoryId);
      return { label: addLabel(state, input) };
    },
    addLabelsToLabelable: changeLabels('add'),
    removeLabelsFromLabelable: changeLabels('remove'),
    updatePullRequest: (_, { input }, state) => ({
      pullRequest: edit(state, nodeOf(state.pullRequests, input.pullRequestId).number, input),
    }),
    convertPullRequestToDraft: setDraft(true),
    markPullRequestReadyForReview: setDraft(false),
  },
};
