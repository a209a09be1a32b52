import { createHash, randomBytes } from 'node:crypto';
import { poolAddress } from '../../domain/pool.ts';
import { fullName } from '../../domain/repository.ts';
import type { RunContext, RunFlags } from '../../domain/run-plan.ts';
import { type SandboxSettings, type Settings, settingsSchema } from '../../domain/settings.ts';
import { resolveRoute } from '../agents/route.ts';
import { resolveCommands } from '../project/commands.ts';
import { readInstructions } from '../project/instructions.ts';
import type { Project } from '../project/project.ts';

/** Names a project in workflow ids. Clones of one repository share it, and so share their locks. */
export function projectKey({ repository, gitDir }: Pick<Project, 'repository' | 'gitDir'>): string {
  if (repository) return `${repository.host}/${fullName(repository)}`.toLowerCase();
  return `local/${createHash('sha256').update(gitDir).digest('hex').slice(0, 12)}`;
}

export function withSandboxFlag(settings: SandboxSettings, flag: RunFlags['sandbox']): SandboxSettings {
  return flag === undefined
    ? settings
    : { ...settings, enabled: flag !== false, kind: flag || settings.kind };
}

function withFlags(project: Project, { maxParallel, sequential, sandbox, budget }: RunFlags): Settings {
  const { settings } = project;
  return settingsSchema.parse({
    ...settings,
    agent: { ...settings.agent, maxParallel: sequential ? 1 : (maxParallel ?? settings.agent.maxParallel) },
    commands: { ...settings.commands, ...resolveCommands(project) },
    sandbox: withSandboxFlag(settings.sandbox, sandbox),
    budget: { ...settings.budget, ...budget },
  });
}

/** It starts with a letter, unlike an issue. */
export function newRunId(): string {
  return `r${randomBytes(4).toString('hex').slice(1)}`;
}

/** Reads what a run needs from the user's checkout, which no agent can edit. */
export function snapshot(project: Project, flags: RunFlags, id = newRunId()): RunContext {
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
    pool: flags.pool,
    settings,
    route,
    instructions: readInstructions(root),
  };
}

/** For work that needs nothing of this checkout, and so goes to the pool wherever one is set up. */
export function sharedSnapshot(project: Project, flags: RunFlags): RunContext {
  return snapshot(project, poolAddress(project.settings, project.env) ? { ...flags, pool: true } : flags);
}
