// Reviews, their threads, and checks, with what GitHub refuses of them.
import { headOid, pullRequestOf } from './pull-requests.ts';
import {
  type Check,
  checkText,
  found,
  newId,
  Refusal,
  type Review,
  type State,
  type Thread,
} from './state.ts';

interface NewComment {
  path: string;
  line: number;
  start_line?: number;
  body: string;
}

interface NewReview {
  author?: string;
  body?: string;
  /** Null leaves it pending. */
  event?: 'COMMENT' | 'APPROVE' | 'REQUEST_CHANGES' | null;
  commit_id?: string;
  comments?: NewComment[];
}

const states = { COMMENT: 'COMMENTED', APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED' };
const longestFileDiff = 20_000;
let lastId = 5_000_000_000;

function newPost(author: string, body: string, state = 'SUBMITTED'): Review {
  checkText({ body });
  return { id: newId('PRR'), databaseId: ++lastId, author, body, state, createdAt: new Date().toISOString() };
}

function checkAnchor(diff: string, { path, line, start_line: start }: NewComment) {
  const patch = diff.split(/^diff --git /m).find((file) => file.includes(`\n+++ b/${path}`));
  if (!patch) throw new Refusal(422, 'Path could not be resolved');
  if (patch.split('\n').length > longestFileDiff)
    throw new Refusal(422, `Diff entry ${path} diff is too large`);
  if (start !== undefined && start >= line) throw new Refusal(422, 'Start line must precede the end line');
  const hunks = [...patch.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)];
  if (!hunks.some(([, first, size = 1]) => +first! <= (start ?? line) && line < +first! + +size))
    throw new Refusal(422, 'Line could not be resolved');
}

/** One comment that cannot be placed fails the whole review. */
export function addReview(state: State, number: number, fields: NewReview) {
  const pullRequest = pullRequestOf(state, number);
  const { author = state.viewer, body = '', event, comments = [] } = fields;
  if (event && event !== 'COMMENT' && author === pullRequest.author)
    throw new Refusal(
      422,
      `Can not ${event === 'APPROVE' ? 'approve' : 'request changes on'} your own pull request`,
    );
  const range = `${pullRequest.base}...${fields.commit_id ?? headOid(state, pullRequest)}`;
  const diff = state.remote.git('-c', 'core.quotePath=false', 'diff', '--find-renames', range);
  for (const comment of comments) checkAnchor(diff, comment);

  const review = newPost(author, body, event ? states[event] : 'PENDING');
  const threads = comments.map(({ path, line, start_line: startLine, body: text }): Thread => ({
    type: 'PullRequestReviewThread',
    id: newId('PRRT'),
    path,
    line,
    startLine,
    isResolved: false,
    comments: [newPost(author, text, event ? 'SUBMITTED' : 'PENDING')],
  }));
  pullRequest.reviews.push(review);
  pullRequest.threads.push(...threads);
  pullRequest.updatedAt = review.createdAt;
  return review;
}

/** Only a thread's first comment takes replies. Each reply comes in a review of its own, with no body. */
export function replyTo(
  state: State,
  number: number,
  commentId: number,
  body: string,
  author = state.viewer,
) {
  const pullRequest = pullRequestOf(state, number);
  const thread = found(pullRequest.threads.find(({ comments }) => comments[0]?.databaseId === commentId));
  const reply = newPost(author, body);
  thread.comments.push(reply);
  pullRequest.reviews.push(newPost(author, '', 'COMMENTED'));
  return reply;
}

/** Reports a check on a pull request's present head. */
export function addCheck(state: State, number: number, check: Omit<Check, 'databaseId' | 'commit'>) {
  const commit = headOid(state, pullRequestOf(state, number));
  state.checks.push({ ...check, commit, databaseId: state.checks.length + 1 });
}
