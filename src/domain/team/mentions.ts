import MiniSearch from 'minisearch';
import { UsageError } from '../errors.ts';
import { findTeam, takesJobs, type Team } from './team.ts';

export interface Choice {
  team: Team;
  /** Members that must get a job. */
  forced: string[];
  /** Where the team's rules limit a mention, and why. */
  notes: string[];
}

const code = /```[^]*?(?:```|$)|`[^`\n]*`/g;
// Neither an e-mail address, `@scope/package`, `name@1.2`, `@file.ts` nor `@Decorator(`.
const mention = /(?<![^\s(["',])@([a-z][\w-]*)(?![\w/@(-]|\.\w)/gi;

export function mentionsIn(text: string): string[] {
  const names = Array.from(text.replaceAll(code, ' ').matchAll(mention), ([, name = '']) =>
    name.toLowerCase(),
  );
  return [...new Set(names)];
}

/** All that can be mentioned. `@team` is the default team. */
export function mentionable(teams: Team[]): string[] {
  return [...new Set(teams.flatMap(({ name, members }) => [name, ...Object.keys(members)])), 'team'];
}

function unknownMention(name: string, known: string[]): UsageError {
  const index = new MiniSearch({ fields: ['id'] });
  index.addAll(known.map((id) => ({ id })));
  const near = index.search(name.slice(0, 40), { fuzzy: 2, prefix: true }).map(({ id }) => String(id));
  const names = (near.length > 0 ? near : known).map((one) => `@${one}`).join(', ');
  return new UsageError(
    `No team or member is called @${name}. ${near.length > 0 ? `Did you mean ${names}?` : `There are ${names}.`} If it is no mention, put it in backticks.`,
  );
}

function limitOn(team: Team, name: string): string | undefined {
  if (!takesJobs(team, name)) return `@${name} is the dispatcher: it plans the jobs, and takes none.`;
  return team.members[name]?.access === 'read'
    ? `@${name} has read access, so its job cannot change files.`
    : undefined;
}

/** The team for a request, and the members that it forces. With no team named, the first that has them all. */
export function chooseTeam(teams: Team[], request: string, flag: string | undefined): Choice {
  const known = mentionable(teams);
  const names = mentionsIn(request);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw unknownMention(unknown, known);

  const named = new Set(teams.filter(({ name }) => names.includes(name)));
  if (flag !== undefined) named.add(findTeam(teams, flag));
  if (named.size > 1)
    throw new UsageError(
      `A run has one team, and this names ${[...named].map(({ name }) => name).join(' and ')}.`,
    );
  const members = names.filter((name) => name !== 'team' && !teams.some((team) => team.name === name));
  const stranger = (team: Team): string | undefined =>
    members.find((name) => !Object.hasOwn(team.members, name));
  const [team = teams.find((one) => !stranger(one)) ?? findTeam(teams)] = named;
  if (stranger(team)) {
    throw new UsageError(
      `@${stranger(team)} is not in the team ${team.name}, so it cannot take a job there. See \`locus team list\`.`,
    );
  }
  return {
    team,
    forced: members.filter((name) => takesJobs(team, name)),
    notes: members.flatMap((name) => limitOn(team, name) ?? []),
  };
}
