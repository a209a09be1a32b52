// Changes to issues, labels and milestones, made alike by a test and by a request.
import {
  checkText,
  type Comment,
  type Issue,
  itemOf,
  itemsOf,
  type Label,
  type Milestone,
  newId,
  Refusal,
  sameName,
  type State,
  webUrl,
} from './state.ts';

const now = () => new Date().toISOString();
let lastCommentId = 1000;

export function findLabel(state: State, name: string) {
  return state.labels.find((label) => sameName(label.name, name));
}

export function addLabel(
  state: State,
  { name, color = 'ededed', description }: Partial<Label> & { name: string },
) {
  if (name.length > 50) throw new Refusal(422, 'Name is too long (maximum is 50 characters)');
  if (findLabel(state, name)) throw new Refusal(422, 'Name has already been taken');
  const label: Label = { type: 'Label', id: newId('LA'), name, color, description };
  state.labels.push(label);
  return label;
}

export function deleteLabel(state: State, name: string) {
  state.labels = state.labels.filter((label) => label.name !== name);
  for (const item of itemsOf(state)) item.labels = item.labels.filter((label) => label !== name);
}

/** Adds and removes labels by name. One that the repository lacks is made, as REST does. */
export function relabel(
  state: State,
  number: number,
  { add = [] as string[], remove = [] as string[], by = state.viewer },
) {
  const item = itemOf(state, number);
  const added = add.map((name) => (findLabel(state, name) ?? addLabel(state, { name })).name);
  for (const name of added.filter((one) => !item.labels.includes(one)))
    item.events.push({ type: 'LabeledEvent', actor: by, createdAt: now(), label: findLabel(state, name) });
  item.labels = [...new Set([...item.labels, ...added])].filter((name) => !remove.includes(name));
  item.updatedAt = now();
  return item;
}

export function addMilestone(state: State, fields: string | (Partial<Milestone> & { title: string })) {
  const given = typeof fields === 'string' ? { title: fields } : fields;
  checkText(given);
  if (state.milestones.some(({ title }) => title === given.title)) {
    throw new Refusal(422, 'Validation Failed', {
      resource: 'Milestone',
      code: 'already_exists',
      field: 'title',
    });
  }
  const number = state.milestones.length + 1;
  const url = `${webUrl}/milestone/${number}`;
  const milestone: Milestone = { type: 'Milestone', id: newId('MI'), number, url, state: 'open', ...given };
  state.milestones.push(milestone);
  return milestone;
}

type NewComment = string | { body: string; author?: string };

export function addComment(state: State, number: number, fields: NewComment) {
  const { body, author = state.viewer } = typeof fields === 'string' ? { body: fields } : fields;
  checkText({ body });
  const item = itemOf(state, number);
  const comment: Comment = {
    type: 'IssueComment',
    id: newId('IC'),
    databaseId: ++lastCommentId,
    author,
    body,
    createdAt: now(),
  };
  item.comments.push(comment);
  item.updatedAt = now();
  return comment;
}

/** What a new issue and a new pull request share, their run of numbers included. */
export function newItem(state: State, kind: 'issues' | 'pull') {
  const number = Math.max(0, ...itemsOf(state).map((item) => item.number)) + 1;
  return {
    id: newId(kind === 'pull' ? 'PR' : 'I'),
    number,
    url: `${webUrl}/${kind}/${number}`,
    body: '',
    author: state.viewer,
    state: 'open' as const,
    labels: [],
    assignees: [],
    comments: [],
    events: [],
    createdAt: now(),
    updatedAt: now(),
  };
}

export type NewIssue = Partial<Omit<Issue, 'comments'>> & { title: string; comments?: NewComment[] };

/** Labels and the milestone are given by name, and made when they are new. */
export function addIssue(state: State, { labels = [], comments = [], ...fields }: NewIssue) {
  checkText(fields);
  const issue: Issue = { type: 'Issue', ...newItem(state, 'issues'), blockedBy: [], ...fields };
  state.issues.push(issue);
  const { milestone } = issue;
  if (milestone && !state.milestones.some(({ title }) => title === milestone)) addMilestone(state, milestone);
  relabel(state, issue.number, { add: labels });
  for (const comment of comments) addComment(state, issue.number, comment);
  return issue;
}

export function edit(
  state: State,
  number: number,
  fields: { title?: string; body?: string },
  editor = state.viewer,
) {
  checkText(fields);
  const item = itemOf(state, number);
  const { title = item.title, body = item.body } = fields;
  const record = (type: string) => item.events.push({ type, actor: editor, createdAt: now() });
  if (title !== item.title) record('RenamedTitleEvent');
  if (body !== item.body) record('UserContentEdit');
  return Object.assign(item, { title, body, updatedAt: now() });
}

export function closeIssue(state: State, number: number, stateReason = 'completed') {
  return Object.assign(itemOf(state, number), { state: 'closed', stateReason, updatedAt: now() });
}
