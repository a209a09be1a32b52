import { join } from 'node:path';
import { editFile } from '../../adapters/project/edits.ts';
import { createFile, findRoot } from '../../adapters/project/files.ts';
import { readSettings } from '../../adapters/project/settings.ts';
import { readTeams } from '../../adapters/team/teams.ts';
import { builtInTeams } from '../../domain/team/built-in.ts';
import { budgetOf, findTeam, teamsFile, teamsJsonSchema } from '../../domain/team/team.ts';
import { type JsonOption, print, show } from '../output.ts';
import { renderTeam, renderTeams } from '../views/team.ts';

export function list(options: JsonOption): void {
  show(options, readTeams(findRoot(process.cwd())), renderTeams);
}

export function showTeam(name: string | undefined, options: JsonOption): void {
  const root = findRoot(process.cwd());
  const team = findTeam(readTeams(root), name);
  show(options, { ...team, budget: budgetOf(team, readSettings(root).budget) }, renderTeam);
}

export function init(): void {
  const root = findRoot(process.cwd());
  const created = createFile(join(root, teamsFile), builtInTeams);
  editFile(join(root, '.locus/teams.schema.json'), teamsJsonSchema);
  print(
    created ? `Wrote ${teamsFile}. Edit it, and commit it.` : `${teamsFile} exists, and is left as it is.`,
  );
}
