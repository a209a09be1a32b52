import { closeIssue, newItem } from './issues.ts';
import { checkText, found, type PullRequest, Refusal, type State } from './state.ts';

type NewPullRequest = Partial<PullRequest> & { head: string };

const branchOf = ({ fork, head }: NewPullRequest) => (fork ? `${fork}/${head}` : head);
const headRef = ({ number }: PullRequest) => `refs/pull/${number}/head`;

export function pullRequestOf(state: State, number: number) {
  return found(
    state.pullRequests.find((pullRequest) => pullRequest.number === number),
    `Could not resolve to a PullRequest with the number of ${number}.`,
  );
}

export function headOid(state: State, pullRequest: PullRequest) {
  return state.remote.git('rev-parse', headRef(pullRequest));
}

/** The issues that a pull request closes. Keywords act only towards the default branch. */
export function closedBy(state: State, { body, base }: PullRequest) {
  if (base !== state.defaultBranch) return [];
  const keywords =
    /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? +(?:acme\/app#|#|\S+\/acme\/app\/issues\/)(\d+)/gi;
  const numbers = Array.from(body.matchAll(keywords), ([, number]) => Number(number));
  return state.issues.filter(({ number }) => numbers.includes(number));
}

export function requireDrafts(state: State) {
  if (!state.offersDrafts)
    throw new Refusal(422, 'Draft pull requests are not supported in this repository.');
}

/** Opens a pull request as GitHub would, from a branch that must exist and be ahead of its base. */
export function openPullRequest(state: State, fields: NewPullRequest) {
  const { head, base = state.defaultBranch, title = head, draft = false, fork } = fields;
  const branch = branchOf(fields);
  checkText(fields);
  for (const [field, name] of Object.entries({ base, head: branch })) {
    if (!state.remote.oid(name)) {
      throw new Refusal(422, 'Validation Failed', { resource: 'PullRequest', field, code: 'invalid' });
    }
  }
  if (
    state.pullRequests.some(
      (other) => other.state === 'open' && branchOf(other) === branch && other.base === base,
    )
  ) {
    throw new Refusal(422, `A pull request already exists for ${fork ?? state.owner}:${head}.`);
  }
  if (state.remote.git('rev-list', '--count', `refs/heads/${base}..refs/heads/${branch}`) === '0') {
    throw new Refusal(422, `No commits between ${base} and ${head}`);
  }
  if (draft) requireDrafts(state);
  const pullRequest: PullRequest = {
    type: 'PullRequest',
    ...newItem(state, 'pull'),
    reviews: [],
    threads: [],
    ...fields,
    base,
    title,
    draft,
  };
  state.pullRequests.push(pullRequest);
  // A symbolic ref follows every push, with no hook.
  state.remote.git('symbolic-ref', headRef(pullRequest), `refs/heads/${branch}`);
  return pullRequest;
}

/** For a test's set-up: a pull request whose branch gets a commit when it does not exist yet. */
export function addPullRequest(state: State, fields: NewPullRequest) {
  const branch = branchOf(fields);
  if (!state.remote.oid(branch)) state.remote.commit({ 'change.txt': branch }, { branch });
  return openPullRequest(state, fields);
}

export function closePullRequest(state: State, number: number) {
  const pullRequest = pullRequestOf(state, number);
  state.remote.git('update-ref', '--no-deref', headRef(pullRequest), headOid(state, pullRequest));
  return Object.assign(pullRequest, { state: 'closed', updatedAt: new Date().toISOString() });
}

export function mergePullRequest(state: State, number: number, { squash = true, deleteBranch = false } = {}) {
  const { git } = state.remote;
  const pullRequest = pullRequestOf(state, number);
  const base = `refs/heads/${pullRequest.base}`;
  const tree = git('merge-tree', '--write-tree', base, headRef(pullRequest));
  const parents = squash ? ['-p', base] : ['-p', base, '-p', headRef(pullRequest)];
  git('update-ref', base, git('commit-tree', tree, ...parents, '-m', `${pullRequest.title} (#${number})`));
  closePullRequest(state, number);
  pullRequest.state = 'merged';
  for (const issue of closedBy(state, pullRequest)) closeIssue(state, issue.number);
  if (deleteBranch) git('update-ref', '-d', `refs/heads/${branchOf(pullRequest)}`);
  return pullRequest;
}
