import { checkLogin as checkProviderLogin, checkSandbox } from '../../adapters/agents/check.ts';
import { resolveRoute } from '../../adapters/agents/route.ts';
import { checkIdentity } from '../../adapters/git/commit.ts';
import { checkLogin } from '../../adapters/github/facts.ts';
import { checkGhVersion } from '../../adapters/github/gh.ts';
import { readGit } from '../../adapters/project/git.ts';
import { readInstructions } from '../../adapters/project/instructions.ts';
import { readMemory } from '../../adapters/project/memory.ts';
import { openProject, type Project } from '../../adapters/project/project.ts';
import { assertWritable, githubFor } from '../../adapters/sources/repository.ts';
import { describeRoute } from '../../domain/agent.ts';
import { LocusError } from '../../domain/errors.ts';
import { fullName } from '../../domain/repository.ts';
import { type Settings, settingsSchema } from '../../domain/settings.ts';
import { runningEngine } from '../../worker/engine.ts';
import { findTemporal } from '../../worker/temporal-binary.ts';
import { attempt, showChecklist } from '../checklist.ts';
import type { JsonOption } from '../output.ts';
import { countEntries } from '../views/memory.ts';

const { env } = process;

async function git(project: Project | undefined): Promise<string> {
  const printed = await readGit(process.cwd(), env, '--version').catch(() => '');
  const [version, major, minor] = /(\d+)\.(\d+)\.\d+/.exec(printed) ?? [];
  if (!version || Number(major) * 1000 + Number(minor) < 2031)
    throw new LocusError('Install git 2.31 or later.');
  if (project) await checkIdentity(project);
  return version;
}

function files({ root }: Project): string {
  const instructions = readInstructions(root) ? 'LOCUS.md is read' : 'no instructions in LOCUS.md';
  return `${root}: settings are valid, ${instructions}, ${countEntries(readMemory(root).length)} in memory`;
}

async function github(project: Project | undefined): Promise<string> {
  const version = await checkGhVersion(env);
  if (!project) return `gh ${version}; its login is checked inside a project`;
  const connection = githubFor(project);
  const facts = await checkLogin(connection);
  assertWritable(project, facts);
  return `gh ${version}, logged in as ${facts.viewer}, for ${fullName(connection.repository)}`;
}

async function provider(settings: Settings): Promise<string> {
  const route = resolveRoute(settings, {}, env);
  return `${describeRoute(route)}, billed to ${await checkProviderLogin(route, env)}`;
}

async function sandbox(settings: Settings): Promise<string> {
  if (!settings.sandbox.enabled) return 'off (sandbox.enabled), so agents run unconfined';
  await checkSandbox(resolveRoute(settings, {}, env), settings.sandbox, env);
  return `the ${settings.sandbox.kind} sandbox starts`;
}

function temporal(): string {
  const engine = runningEngine();
  if (engine) return `running on port ${engine.port}`;
  const program = findTemporal();
  return program ? `${program}, started when a run needs it` : 'not installed yet; the first run installs it';
}

export async function doctor(options: JsonOption): Promise<void> {
  const opening = openProject(process.cwd(), env);
  // What does not depend on the project is still checked when it cannot be opened.
  const project = await opening.catch(() => undefined);
  const settings = project?.settings ?? settingsSchema.parse({});
  const items = await Promise.all([
    attempt('git', () => git(project)),
    attempt('Project', () => opening.then(files)),
    attempt('GitHub', () => github(project)),
    attempt('Provider', () => provider(settings)),
    attempt('Sandbox', () => sandbox(settings)),
    attempt('Temporal', temporal),
  ]);
  showChecklist(options, items);
}
