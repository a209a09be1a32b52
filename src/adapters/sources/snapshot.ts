import { createHash, randomBytes } from 'node:crypto';
import { fullName } from '../../domain/repository.ts';
import type { RunContext, RunFlags } from '../../domain/run-plan.ts';
import { type Settings, settingsSchema } from '../../domain/settings.ts';
import { resolveRoute } from '../agents/route.ts';
import { resolveCommands } from '../project/commands.ts';
import { readInstructions } from '../project/instructions.ts';
import type { Project } from '../project/project.ts';

/** Names a project in workflow ids. Clones of one repository share it, and so share their locks. */
export function projectKey({ repository, gitDir }: Pick<Project, 'repository' | 'gitDir'>): string {
  if (repository) return `${repository.host}/${fullName(repository)}`.toLowerCase();
  return `local/${createHash('sha256').update(gitDir).digest('hex').slice(0, 12)}`;
}

function withFlags(project: Project, { maxParallel, sequential, sandbox, budget }: RunFlags): Settings {
  const { settings } = project;
  const chosen =
    sandbox === undefined ? {} : { enabled: sandbox !== false, kind: sandbox || settings.sandbox.kind };
  return settingsSchema.parse({
    ...settings,
    agent: { ...settings.agent, maxParallel: sequential ? 1 : (maxParallel ?? settings.agent.maxParallel) },
    commands: { ...settings.commands, ...resolveCommands(project) },
    sandbox: { ...settings.sandbox, ...chosen },
    budget: { ...settings.budget, ...budget },
  });
}

/** Reads what a run needs from the user's checkout, which no agent can edit. An id starts with a letter, unlike an issue. */
export function snapshot(
  project: Project,
  flags: RunFlags,
  id = `r${randomBytes(4).toString('hex').slice(1)}`,
): RunContext {
  const { root, gitDir, remote, repository, fork, env } = project;
  const settings = withFlags(project, flags);
  const route = resolveRoute(settings, flags, env);
  return {
    id,
    project: projectKey(project),
    root,
    gitDir,
    remote,
    repository,
    fork,
    settings,
    route,
    instructions: readInstructions(root),
  };
}
