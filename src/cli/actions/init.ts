import { resolveRoute } from '../../adapters/agents/route.ts';
import { tryGit } from '../../adapters/git/git.ts';
import { checkLogin } from '../../adapters/github/facts.ts';
import { ensureLabels } from '../../adapters/github/labels.ts';
import { resolveCommands } from '../../adapters/project/commands.ts';
import { createInstructions } from '../../adapters/project/instructions.ts';
import { createMemory } from '../../adapters/project/memory-edits.ts';
import { openProject, type Project } from '../../adapters/project/project.ts';
import { settingsFiles } from '../../adapters/project/settings.ts';
import { writeSettings } from '../../adapters/project/settings-edits.ts';
import { githubFor } from '../../adapters/sources/repository.ts';
import { describeRoute } from '../../domain/agent.ts';
import { LocusError } from '../../domain/errors.ts';
import { fullName } from '../../domain/repository.ts';
import { valueAt, type Values } from '../../domain/json.ts';
import { count } from '../../domain/text.ts';
import { attempt, type Item, showChecklist } from '../checklist.ts';
import { type JsonOption, tell } from '../output.ts';

/** Saves what was detected, but never over a value in either file. So a second init loses nothing. */
function remember({ root, settings }: Project, file: string, found: Values): Promise<void> {
  const fresh = Object.entries(found).filter(
    ([key, value]) => value !== undefined && valueAt(settings, key.split('.')) === undefined,
  );
  return writeSettings(root, file, Object.fromEntries(fresh));
}

async function setUpFiles(project: Project): Promise<string> {
  for (const file of Object.values(settingsFiles)) await remember(project, file, {});
  const created = [createInstructions(project.root), createMemory(project.root)].includes(true);
  const ignored = await tryGit(project, ['check-ignore', '--verbose', '.locus']);
  const [source, line, pattern] = ignored.stdout.split(/[:\t]/);
  if (pattern && !pattern.startsWith('!')) {
    throw new LocusError(
      `git ignores all of .locus/, so your team gets no settings or memory. Remove line ${line} of ${source}.`,
    );
  }
  return `${created ? 'wrote' : 'kept'} the settings, LOCUS.md and memory in .locus/`;
}

async function setUpCommands(project: Project): Promise<string> {
  const { setup, verify } = resolveCommands(project);
  await remember(project, settingsFiles.team, { 'commands.setup': setup, 'commands.verify': verify });
  return `setup: ${setup ?? 'none'}\nverify: ${verify ?? 'none. Set one with `locus config set --team commands.verify "…"`'}`;
}

async function setUpProvider(project: Project): Promise<string> {
  const route = resolveRoute(project.settings, {}, project.env);
  // Saved beside a model of the team's, it would outlive their change of provider.
  if (!route.model) await remember(project, settingsFiles.personal, { 'ai.provider': route.provider });
  return describeRoute(route);
}

async function setUpGitHub(project: Project): Promise<string> {
  const github = githubFor(project);
  const { repository } = github;
  const { defaultBranch, canWrite } = await checkLogin(github);
  await remember(project, settingsFiles.team, {
    'github.owner': repository.owner,
    'github.repo': repository.name,
    'github.defaultBranch': defaultBranch,
  });
  const labels =
    canWrite === false
      ? 'no write access, so no labels'
      : `${count((await ensureLabels(github)).length, 'label')} created`;
  return `${fullName(repository)}, default branch ${defaultBranch ?? 'not pushed yet'}; ${labels}`;
}

export async function init(options: JsonOption): Promise<void> {
  const project = await openProject(process.cwd(), process.env);
  const steps = { Files: setUpFiles, GitHub: setUpGitHub, Provider: setUpProvider, Commands: setUpCommands };
  const items: Item[] = [];
  for (const [name, step] of Object.entries(steps)) items.push(await attempt(name, () => step(project)));
  showChecklist(options, items);
  tell(
    items.every(({ ok }) => ok)
      ? '\nCommit .locus/, then start with `locus run <issue>`.'
      : '\nMend what is marked, then run `locus init` again.',
  );
}
