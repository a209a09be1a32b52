import { checkRun } from '../../adapters/agents/check.ts';
import { checkIdentity } from '../../adapters/git/commit.ts';
import { openProject, type Project, requireRepository } from '../../adapters/project/project.ts';
import { type Branches, fetchBranches, knownBranches } from '../../adapters/sources/branches.ts';
import { readIssueWork } from '../../adapters/sources/issues.ts';
import type { Reading } from '../../adapters/sources/reading.ts';
import { sharedSnapshot } from '../../adapters/sources/snapshot.ts';
import { readSprintWork } from '../../adapters/sources/sprints.ts';
import { UsageError } from '../../domain/errors.ts';
import { parseIssueReference } from '../../domain/issue.ts';
import { assertFewEnough } from '../../domain/issue-jobs.ts';
import { flagsOf, type IssueRunOptions } from '../commands/run-options.ts';

export async function run(references: string[], options: IssueRunOptions): Promise<void> {
  if (references.length > 0 && options.sprint !== undefined)
    throw new UsageError('Give issues or --sprint, not both.');
  const project = await openProject(process.cwd(), process.env);
  const repository = requireRepository(project);
  const numbers = [...new Set(references.map((text) => parseIssueReference(text, repository)))].toSorted(
    (a, b) => a - b,
  );
  assertFewEnough(numbers.length);
  const context = sharedSnapshot(project, flagsOf(options));
  const read = (fetching: Promise<Branches>): Promise<Reading> =>
    readWork(project, numbers, options, fetching);

  if (options.dryRun) {
    const [{ dryRun }, reading] = await Promise.all([import('./run-dry.ts'), read(knownBranches(project))]);
    return dryRun(project, context, reading, options);
  }
  const identity = context.pool ?? checkIdentity(project);
  const prepare = async (): Promise<{ reading: Reading; billing: string }> => {
    const [reading, { billing }] = await Promise.all([
      read(fetchBranches(project)),
      checkRun(context, project.env),
      identity,
    ]);
    return { reading, billing };
  };
  // GitHub, git and the provider are asked while Temporal's client loads. An open run needs none of their answers.
  const preparing = options.resume ? undefined : prepare();
  preparing?.catch(() => {});
  // Loading it blocks this process. By the time that git has answered, the slow questions are on their way.
  await Promise.allSettled([identity]);
  const { launch } = await import('./run-launch.ts');
  const readAgain = (): Promise<Reading> => read(fetchBranches(project));
  await launch({ context, numbers, options, prepare: () => preparing ?? prepare(), readAgain });
}

function readWork(
  project: Project,
  numbers: number[],
  { sprint, resume }: IssueRunOptions,
  fetching: Promise<Branches>,
): Promise<Reading> {
  if (numbers.length > 0) return readIssueWork(project, numbers, fetching);
  return readSprintWork(project, { name: sprint, begun: resume && sprint === undefined }, fetching);
}
