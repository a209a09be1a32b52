import type { GitHub } from '../adapters/github/gh.ts';
import { readIssues } from '../adapters/github/read-issues.ts';
import { openProject } from '../adapters/project/project.ts';
import { githubFor } from '../adapters/sources/repository.ts';
import { UsageError } from '../domain/errors.ts';
import { type Issue, parseIssueReference, requireIssue } from '../domain/issue.ts';

type Connection = GitHub & { trustedBots: string[] };

/** The GitHub repository of the folder that the command runs in. */
export async function openGitHub(): Promise<Connection> {
  const project = await openProject(process.cwd(), process.env);
  const { trustedBots } = project.settings.github;
  return { ...githubFor(project), trustedBots };
}

/** The issues that a user named. Each must exist. */
export async function readNamedIssues(github: Connection, references: string[]): Promise<Issue[]> {
  const { repository, trustedBots } = github;
  const numbers = references.map((reference) => parseIssueReference(reference, repository));
  const { lookups } = await readIssues(github, numbers, { trustedBots });
  return lookups.map((lookup) => requireIssue(lookup, repository));
}

/** What a person typed is refused when GitHub would not take it, where a model's text would be cut. */
export function checkLength(what: string, text: string, limit: number): void {
  if (text.trim() === '') throw new UsageError(`The ${what} is empty. Give it some text.`);
  if (text.length > limit) {
    throw new UsageError(`The ${what} has ${text.length} characters, and GitHub takes ${limit}. Shorten it.`);
  }
}
