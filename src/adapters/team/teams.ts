import { parse } from 'yaml';
import { LocusError, messageOf } from '../../domain/errors.ts';
import type { RunContext } from '../../domain/run-plan.ts';
import { builtInTeams } from '../../domain/team/built-in.ts';
import { type Staff, type Team, teamsFile, teamsFileSchema } from '../../domain/team/team.ts';
import { providerNamed, resolveRoute } from '../agents/route.ts';
import type { Project } from '../project/project.ts';
import { readYaml } from '../project/yaml.ts';

/** The project's teams and the built-in one, with the default first. */
export function readTeams(root: string): Team[] {
  const file = readYaml(root, teamsFile, teamsFileSchema);
  const all = { ...file.teams, ...teamsFileSchema.parse(parse(builtInTeams)).teams, ...file.teams };
  return Object.entries(all)
    .map(([name, team]) => ({ name, ...team }))
    .toSorted((a, b) => Number(b.name === file.default) - Number(a.name === file.default));
}

/** Settles who answers for each member. One that names neither provider nor model gets the run's. */
export function staffOf(
  { settings, env }: Project,
  team: Team,
  { route: ofRun, pool }: Pick<RunContext, 'route' | 'pool'>,
): Staff {
  const members = Object.entries(team.members).map(([name, { provider, model, ...member }]) => {
    try {
      const route = (provider ?? model) ? resolveRoute(settings, { provider, model, pool }, env) : ofRun;
      // So that the plan shows the exact model, wherever the user has chosen one.
      const exact = route.model ?? providerNamed(route.provider).chosenModel(env);
      return { ...member, name, route: { ...route, model: exact } };
    } catch (error) {
      throw new LocusError(`${teamsFile}, member ${name}: ${messageOf(error)}`);
    }
  });
  const { budget: _, ...rest } = team;
  return { ...rest, members };
}
