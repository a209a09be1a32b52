// REST routes under /repos/acme/app/. A route gives the reply's JSON, or throws a Refusal.
import { addComment, addIssue, addMilestone, closeIssue, edit, findLabel } from './issues.ts';
import { headOid, openPullRequest } from './pull-requests.ts';
import { addReview, replyTo } from './reviews.ts';
import {
  canWrite,
  found,
  type Issue,
  itemOf,
  type Milestone,
  type PullRequest,
  Refusal,
  requireWrite,
  type State,
} from './state.ts';

export type Routes = Record<
  string,
  (state: State, request: { number: number; inner: number; body: any; query: URLSearchParams }) => unknown
>;

function milestoneJson({ id, number, title, description, state, url, dueOn }: Milestone) {
  return {
    node_id: id,
    number,
    title,
    description: description ?? null,
    state,
    html_url: url,
    due_on: dueOn ?? null,
  };
}

function itemJson(state: State, item: Issue | PullRequest) {
  const milestone = state.milestones.find(({ title }) => title === item.milestone);
  return {
    node_id: item.id,
    number: item.number,
    title: item.title,
    body: item.body || null,
    state: item.state === 'open' ? 'open' : 'closed',
    html_url: item.url,
    user: { login: item.author },
    labels: item.labels.map((name) => ({ name, node_id: findLabel(state, name)?.id })),
    milestone: milestone ? milestoneJson(milestone) : null,
    updated_at: item.updatedAt,
  };
}

function milestoneTitle(state: State, number: number) {
  const milestone = state.milestones.find((one) => one.number === number);
  if (!milestone)
    throw new Refusal(422, 'Validation Failed', { resource: 'Issue', field: 'milestone', code: 'invalid' });
  return milestone.title;
}

/** `:number` stands for a number in a path. A second one is given as `inner`. */
export const routes: Routes = {
  'POST issues': (state, { body: { title, body = '', labels, milestone } }) => {
    // Without write access, GitHub drops these and says nothing.
    const extras = canWrite(state) && { labels, milestone: milestone && milestoneTitle(state, milestone) };
    return itemJson(state, addIssue(state, { title, body, ...extras }));
  },
  'PATCH issues/:number': (state, { number, body }) => {
    if (itemOf(state, number).author !== state.viewer) requireWrite(state);
    const item = edit(state, number, body);
    if (body.milestone && canWrite(state)) item.milestone = milestoneTitle(state, body.milestone);
    if (body.state === 'closed') closeIssue(state, number, body.state_reason);
    return itemJson(state, item);
  },
  'POST issues/:number/comments': (state, { number, body }) => {
    const comment = addComment(state, number, body.body);
    return { id: comment.databaseId, node_id: comment.id, body: comment.body };
  },
  'GET issues/:number': (state, { number }) => itemJson(state, itemOf(state, number)),
  'POST milestones': (state, { body: { title, description, due_on: dueOn } }) => {
    requireWrite(state);
    return milestoneJson(addMilestone(state, { title, description, dueOn }));
  },
  'PATCH milestones/:number': (state, { number, body }) => {
    requireWrite(state);
    return milestoneJson(Object.assign(found(state.milestones.find((one) => one.number === number)), body));
  },
  'POST pulls/:number/reviews': (state, { number, body }) => ({
    id: addReview(state, number, body).databaseId,
  }),
  'POST pulls/:number/comments/:number/replies': (state, { number, inner, body }) => ({
    id: replyTo(state, number, inner, body.body).databaseId,
  }),
  'GET actions/jobs/:number/logs': (state, { number }) =>
    found(state.checks.find(({ databaseId }) => databaseId === number)?.log),
  'POST pulls': (state, { body: { head: label, base, title, body = '', draft } }) => {
    const [head, owner = state.owner] = label.split(':').toReversed();
    const fork = owner === state.owner ? undefined : owner;
    const pullRequest = openPullRequest(state, { head, base, title, body, draft, fork });
    return {
      ...itemJson(state, pullRequest),
      draft: pullRequest.draft,
      head: { ref: head, sha: headOid(state, pullRequest) },
      base: { ref: base },
    };
  },
};
