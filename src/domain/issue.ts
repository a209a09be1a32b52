import { LocusError, UsageError } from './errors.ts';
import type { PullRequest } from './pull-request.ts';
import { fullName, type Repository } from './repository.ts';
import { oneLine } from './text.ts';

export interface IssueSummary {
  id: string;
  number: number;
  title: string;
  state: 'open' | 'closed';
  url: string;
  labels: string[];
  milestone?: { number: number; title: string };
}

export interface IssueComment {
  author: string;
  body: string;
  createdAt: string;
}

export interface Issue extends IssueSummary {
  body: string;
  author: string;
  /** Only those by people with write access and by listed bots, and never Locus's own. */
  comments: IssueComment[];
  untrustedComments: number;
  /** GitHub's own links, within this repository. */
  blockedBy: Pick<IssueSummary, 'number' | 'state'>[];
  /** From the body and `blockedBy`. Undefined when the issue declares nothing, empty for `none`. */
  dependsOn?: number[];
  /** Those that close it or come from its branch. A stranger's fork does not count. */
  openPullRequests: PullRequest[];
}

export type IssueLookup =
  | { kind: 'issue'; number: number; issue: Issue }
  | { kind: 'pull-request'; number: number }
  | { kind: 'missing'; number: number };

export function issueBranch(number: number): string {
  return `locus/issue-${number}`;
}

/** The issue, or an error that says what the number is instead. */
export function requireIssue(lookup: IssueLookup, repository: Repository): Issue {
  if (lookup.kind === 'issue') return lookup.issue;
  const cause =
    lookup.kind === 'missing'
      ? `${fullName(repository)} has no issue #${lookup.number}`
      : `#${lookup.number} is a pull request, not an issue`;
  throw new LocusError(`${cause}. See the open issues with \`locus issue list\`.`);
}

const referenceForms = [
  /^(?:#|GH-)?(?<number>\d{1,9})$/i,
  /^(?<name>[\w.-]+\/[\w.-]+)#(?<number>\d{1,9})$/,
  /^(?:https?:\/\/)?(?:www\.)?(?<host>[^/]+)\/(?<name>[^/]+\/[^/]+)\/(?:issues|pull)\/(?<number>\d{1,9})(?:[/?#].*)?$/i,
];

/** Reads `42`, `#42`, `owner/name#42` or a URL. `local` says whether it points into `repository`. */
export function readReference(
  text: string,
  repository: Repository,
): { number: number; local: boolean } | undefined {
  const groups = referenceForms.map((form) => form.exec(text.trim())?.groups).find(Boolean);
  if (!groups || Number(groups.number) === 0) return undefined;
  const { host = repository.host, name = fullName(repository), number } = groups;
  const local =
    `${host}/${name}`.toLowerCase() === `${repository.host}/${fullName(repository)}`.toLowerCase();
  return { number: Number(number), local };
}

/** The number of an issue that a user named on the command line. */
export function parseIssueReference(text: string, repository: Repository): number {
  const reference = readReference(text, repository);
  if (!reference)
    throw new UsageError(`"${oneLine(text)}" is not an issue. Give its number, as in 42, or its URL.`);
  if (!reference.local) {
    throw new UsageError(
      `${oneLine(text)} is not in ${fullName(repository)}. Run Locus in a checkout of its own repository.`,
    );
  }
  return reference.number;
}
