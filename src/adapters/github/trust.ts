import * as z from 'zod';
import { grantsWrite, type RepositoryFacts } from './facts.ts';
import type { GitHub } from './gh.ts';
import { literal, queryRepository } from './graphql.ts';
import { batches } from './pages.ts';

const collaboratorsSchema = z
  .object({ edges: z.array(z.object({ permission: z.string(), node: z.object({ login: z.string() }) })) })
  .nullable();

async function writersAmong(github: GitHub, logins: string[]): Promise<string[]> {
  const fields = logins.map(
    (login, i) =>
      `c${i}: collaborators(login: ${literal(login)}, first: 1) { edges { permission node { login } } }`,
  );
  const found = await queryRepository(github, fields.join(' '), z.record(z.string(), collaboratorsSchema), {
    // Only those who may push may ask. For anyone else, nobody is proven to be a writer.
    tolerate: ({ type }) => type === 'FORBIDDEN' || type === 'NOT_FOUND',
  });
  return Object.values(found)
    .flatMap((collaborators) => collaborators?.edges ?? [])
    .filter(({ permission }) => grantsWrite(permission))
    .map(({ node }) => node.login);
}

/** Those of `logins` whose words may reach a prompt: the user, people with write access, and listed bots. */
export async function trustedAmong(
  github: GitHub,
  { viewer, owner }: RepositoryFacts,
  logins: readonly string[],
  trustedBots: readonly string[],
): Promise<Set<string>> {
  const bots = trustedBots.map((name) => `${name.toLowerCase().replace(/\[bot\]$/, '')}[bot]`);
  const isKnown = (login: string): boolean =>
    login === viewer || login === owner || bots.includes(login.toLowerCase());
  const distinct = [...new Set(logins)];
  const people = distinct.filter((login) => !isKnown(login) && !login.endsWith('[bot]'));
  const writers = await Promise.all(batches(people, 100).map((batch) => writersAmong(github, batch)));
  return new Set([...distinct.filter(isKnown), ...writers.flat()]);
}
