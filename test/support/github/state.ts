// What the fake knows, as plain data that a test may read and change.
import { randomBytes } from 'node:crypto';
import type { Remote } from './remote.ts';

export type Permission = 'read' | 'triage' | 'write' | 'maintain' | 'admin';

export interface Comment {
  type: 'IssueComment';
  id: string;
  databaseId: number;
  /** A bot's login ends in `[bot]`. */
  author: string;
  body: string;
  createdAt: string;
}

interface Item {
  id: string;
  number: number;
  url: string;
  title: string;
  body: string;
  author: string;
  labels: string[];
  assignees: string[];
  /** Its title. */
  milestone?: string;
  comments: Comment[];
  /** Who labelled, renamed and edited it, oldest first. */
  events: { type: string; actor: string; createdAt: string; label?: Label }[];
  createdAt: string;
  updatedAt: string;
}

export interface Issue extends Item {
  type: 'Issue';
  state: 'open' | 'closed';
  stateReason?: string;
  blockedBy: number[];
}

export interface PullRequest extends Item {
  type: 'PullRequest';
  state: 'open' | 'closed' | 'merged';
  head: string;
  base: string;
  draft: boolean;
  /** The owner of the fork that it comes from. Its branch is kept as `<fork>/<head>` in the bare repository. */
  fork?: string;
  reviews: Review[];
  threads: Thread[];
}

export interface Review extends Omit<Comment, 'type'> {
  state: string;
}

export interface Thread {
  type: 'PullRequestReviewThread';
  id: string;
  path: string;
  line: number;
  startLine?: number;
  isResolved: boolean;
  comments: Review[];
}

/** With a log, it is a job of GitHub Actions; without, a commit status. */
export interface Check {
  databaseId: number;
  commit: string;
  name: string;
  state: 'SUCCESS' | 'FAILURE' | 'PENDING';
  log?: string;
}

export interface Milestone {
  type: 'Milestone';
  id: string;
  number: number;
  url: string;
  title: string;
  description?: string;
  dueOn?: string;
  state: 'open' | 'closed';
}

export interface Label {
  type: 'Label';
  id: string;
  name: string;
  color: string;
  description?: string;
}

export function createState(remote: Remote) {
  return {
    remote,
    id: newId('R'),
    owner: 'acme',
    name: 'app',
    viewer: 'dev',
    defaultBranch: 'main',
    collaborators: { dev: 'admin' } as Record<string, Permission>,
    offersDrafts: true,
    /** The name in the remote's URL is an old one. */
    renamed: false,
    /** A fine-grained token does not, in a private repository. */
    seesCheckRuns: true,
    /** Fields, such as `Commit.statusCheckRollup`, that the token may not see. */
    hides: [] as string[],
    /** Fields, such as `Issue.blockedBy`, that this host is too old to have. */
    lacks: [] as string[],
    issues: [] as Issue[],
    pullRequests: [] as PullRequest[],
    milestones: [] as Milestone[],
    labels: [] as Label[],
    checks: [] as Check[],
  };
}

export type State = ReturnType<typeof createState>;

export const webUrl = 'https://github.com/acme/app';

export function newId(prefix: string) {
  return `${prefix}_${randomBytes(8).toString('hex')}`;
}

export const sameName = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** An answer of "no": REST gives its status, and GraphQL the matching error type. */
export class Refusal extends Error {
  status: number;
  detail?: object;

  constructor(status: number, message: string, detail?: object) {
    super(message);
    this.status = status;
    this.detail = detail;
  }
}

export function found<T>(value: T | undefined, message = 'Not Found'): T {
  if (value === undefined) throw new Refusal(404, message);
  return value;
}

export function itemsOf(state: State) {
  return [...state.issues, ...state.pullRequests];
}

export function itemOf(state: State, number: number) {
  return found(
    itemsOf(state).find((item) => item.number === number),
    `Could not resolve to an issue or pull request with the number of ${number}.`,
  );
}

export function nodeOf<T extends { id: string }>(nodes: T[], id: string) {
  return found(
    nodes.find((node) => node.id === id),
    `Could not resolve to a node with the global id of '${id}'`,
  );
}

export function canWrite(state: State) {
  return ['write', 'maintain', 'admin'].includes(state.collaborators[state.viewer] ?? 'read');
}

export function requireWrite(state: State, message = 'Must have push access to repository') {
  if (!canWrite(state)) throw new Refusal(403, message);
}

export function checkText({ title, body }: { title?: string; body?: string }) {
  if (title?.trim() === '') throw new Refusal(422, "title can't be blank");
  if (title && title.length > 256) throw new Refusal(422, 'title is too long (maximum is 256 characters)');
  if (body && body.length > 65_536) throw new Refusal(422, 'body is too long (maximum is 65536 characters)');
}

export const unseen = new Refusal(403, 'Resource not accessible by personal access token');
