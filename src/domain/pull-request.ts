export interface PullRequest {
  id: string;
  number: number;
  url: string;
  /** The name of its branch. */
  head: string;
  draft: boolean;
  state: 'open' | 'closed' | 'merged';
}

/** A comment or a review's body, by someone whose words may reach a prompt. */
export interface Post {
  id: string;
  author: string;
  body: string;
}

export interface Thread {
  /** The REST id of its first comment, which is the only one that takes replies. */
  replyTo: string;
  path: string;
  /** Missing once the line has changed, and for a comment on the whole file. */
  line?: number;
  /** The diff that it began at. */
  hunk: string;
  resolved: boolean;
  posts: Post[];
}

export interface CheckResult {
  name: string;
  state: 'pending' | 'passed' | 'failed' | 'hidden';
  summary: string;
  /** Set when GitHub Actions ran it, and so has its log. */
  jobId?: number;
}

/** A pull request with all that was said on it. Strangers' posts are left out. */
export interface PullRequestDetail extends PullRequest {
  title: string;
  body: string;
  /** Whether its author has write access. */
  trusted: boolean;
  base: string;
  headCommit: string;
  /** The owner of the fork that it comes from. */
  fork?: string;
  conflicting: boolean;
  /** The issues that it closes. */
  issues: number[];
  threads: Thread[];
  /** Submitted reviews. One that approves or was dismissed asks for nothing. */
  reviews: (Post & { asks: boolean })[];
  comments: Post[];
  /** Those of `headCommit` alone. */
  checks: CheckResult[];
}

/** Silence is not a pass: checks start some time after a push. */
export function describeChecks({ checks, headCommit }: PullRequestDetail): string {
  const commit = headCommit.slice(0, 10);
  if (checks.length === 0) return `No check has reported on ${commit} yet.`;
  if (checks.some(({ state }) => state === 'failed')) return `Checks fail on ${commit}.`;
  if (checks.some(({ state }) => state === 'hidden'))
    return `Your token cannot see the checks on ${commit}. Log in with \`gh auth login\` to have them read.`;
  const pending = checks.some(({ state }) => state === 'pending');
  return pending ? `Checks are still running on ${commit}.` : `Checks pass on ${commit}.`;
}
