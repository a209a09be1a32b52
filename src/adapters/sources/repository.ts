import { LocusError } from '../../domain/errors.ts';
import { fullName } from '../../domain/repository.ts';
import type { RepositoryFacts } from '../github/facts.ts';
import type { GitHub } from '../github/gh.ts';
import { type Project, requireRepository } from '../project/project.ts';

export function githubFor(project: Project): GitHub {
  return { repository: requireRepository(project), env: project.env };
}

export function assertWritable(project: Project, { canWrite, viewer }: RepositoryFacts): void {
  if (canWrite !== false || project.fork) return;
  throw new LocusError(
    `${viewer} may not push to ${fullName(requireRepository(project))}. Ask for write access, or work from a fork.`,
  );
}
