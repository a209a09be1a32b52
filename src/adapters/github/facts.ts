import * as z from 'zod';
import type { GitHub } from './gh.ts';
import { graphql, inRepository } from './graphql.ts';

export interface RepositoryFacts {
  id: string;
  /** Undefined while the repository is empty. */
  defaultBranch?: string;
  owner: string;
  /** The login that `gh` acts as. */
  viewer: string;
  /** Whether the viewer may push. Undefined for an app's token, of which GitHub does not say. */
  canWrite?: boolean;
}

export function grantsWrite(permission: string): boolean {
  return ['ADMIN', 'MAINTAIN', 'WRITE'].includes(permission);
}

const login = z.object({ login: z.string() });
const factsSchema = z.object({
  viewer: login,
  repository: z.looseObject({
    id: z.string(),
    owner: login,
    viewerPermission: z.string().nullable(),
    defaultBranchRef: z.object({ name: z.string() }).nullable(),
  }),
});

/** Reads the facts, and more `fields` of the repository in the same request. Those that do not exist are null. */
export async function readWithFacts(
  github: GitHub,
  fields: string,
  fragments = '',
): Promise<{ facts: RepositoryFacts; data: Record<string, unknown> }> {
  const selection = `id owner { login } viewerPermission defaultBranchRef { name } ${fields}`;
  const { viewer, repository } = await graphql(
    github,
    `query { viewer { login } ${inRepository(github, selection)} } ${fragments}`,
    factsSchema,
    { tolerate: ({ type }) => type === 'NOT_FOUND' },
  );
  const facts = {
    id: repository.id,
    defaultBranch: repository.defaultBranchRef?.name,
    owner: repository.owner.login,
    viewer: viewer.login,
    canWrite: repository.viewerPermission === null ? undefined : grantsWrite(repository.viewerPermission),
  };
  return { facts, data: repository };
}

/** Proves that `gh` is logged in and can see the repository. */
export async function checkLogin(github: GitHub): Promise<RepositoryFacts> {
  return (await readWithFacts(github, '')).facts;
}
