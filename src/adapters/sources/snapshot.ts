import { createHash, randomBytes } from 'node:crypto';
import { expectation, UsageError } from '../../domain/errors.ts';
import { poolAddress } from '../../domain/pool.ts';
import { promptBudget } from '../../domain/prompt.ts';
import { fullName } from '../../domain/repository.ts';
import type { RunContext, RunFlags } from '../../domain/run-plan.ts';
import { type SandboxSettings, type Settings, settingsSchema } from '../../domain/settings.ts';
import { keepStart } from '../../domain/text.ts';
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
  const { data, error } = settingsSchema.safeParse({
    ...settings,
    agent: { ...settings.agent, maxParallel: sequential ? 1 : (maxParallel ?? settings.agent.maxParallel) },
    commands: { ...settings.commands, ...resolveCommands(project) },
    sandbox: withSandboxFlag(settings.sandbox, sandbox),
    budget: { ...settings.budget, ...budget },
  });
  if (!error) return data;
  // The files have been checked, so the fault is in one of the two flags that take a number.
  const [section, key] = error.issues[0]?.path ?? [];
  const flag = section === 'budget' ? `--budget ${String(key)}` : '--max-parallel';
  throw new UsageError(`${flag} is out of range: ${expectation(error)}.`);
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
    // Each job's input holds a copy, so it is cut here, with room for the line that says so.
    instructions: keepStart(readInstructions(root), promptBudget.instructions - 100),
  };
}

/** For work that needs nothing of this checkout, and so goes to the pool wherever one is set up. */
export function sharedSnapshot(project: Project, flags: RunFlags): RunContext {
  return snapshot(project, poolAddress(project.settings, project.env) ? { ...flags, pool: true } : flags);
}
