import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { TransientError } from '../../domain/errors.ts';
import type { LiveDetail } from '../../domain/events.ts';
import type { Fault, JobSite } from '../../domain/job.ts';
import type { RunContext } from '../../domain/run-plan.ts';
import { describeDuration, oneLine } from '../../domain/text.ts';
import type { Checkout } from '../git/git.ts';
import { worktreeOf } from '../git/worktree.ts';
import { fileIn } from '../process/folder.ts';
import { stopProcess } from '../process/stop.ts';
import { namesIn } from '../project/files.ts';
import { readEnvironment, runFolder } from '../run-folder.ts';
import { type CommandRequest, runCommand } from '../sandbox/command.ts';
import type { Confinement } from '../sandbox/confinement.ts';
import { appendLog, openLog } from './log.ts';

/** What the caller of a long step gives it. */
export interface Effort {
  signal: AbortSignal;
  report: (detail: LiveDetail) => void;
  /** Whether an earlier try may have done part of the work. */
  retried: boolean;
}

/** A job's site, as this machine has it. */
export interface Workplace extends JobSite, Effort {
  repository: Checkout;
  checkout: Checkout;
  confinement: Confinement;
  log: string;
}

export function repositoryOf({ id, root, gitDir }: RunContext): Checkout {
  return { root, gitDir, env: readEnvironment(id) };
}

export function openWorkplace(site: JobSite, effort: Effort): Workplace {
  const repository = repositoryOf(site.run);
  const checkout = worktreeOf(repository, site.worktree);
  const confinement = { ...repository, settings: site.run.settings.sandbox, worktree: checkout.root };
  return {
    ...site,
    ...effort,
    repository,
    checkout,
    confinement,
    log: openLog(repository.root, site.run.id, site.job.id),
  };
}

type JobIds = Record<'run' | 'job', { id: string }>;
type ProcessKind = 'calls' | 'commands';

/** Each of a job's processes has a folder here: an agent call by its id, a command by chance. */
export function processFolder({ run, job }: JobIds, kind: ProcessKind, name = ''): string {
  return runFolder(run.id, 'jobs', job.id, kind, name);
}

function processFolders(site: JobIds, only?: ProcessKind): string[] {
  return (only ? [only] : (['calls', 'commands'] as const)).flatMap((kind) => {
    const parent = processFolder(site, kind);
    return namesIn(parent).map((name) => join(parent, name));
  });
}

/** Whether anything of the job may still run. */
export function hasProcesses(site: JobIds): boolean {
  return processFolders(site).some((folder) => !existsSync(fileIn(folder, 'swept')));
}

export async function stopProcesses(site: JobIds, only?: ProcessKind): Promise<void> {
  await Promise.all(processFolders(site, only).map((folder) => stopProcess(folder)));
}

type Command = Pick<CommandRequest, 'command' | 'confined' | 'extraEnv' | 'writePaths' | 'stdin'>;

/** Runs setup, verify or a hook in the worktree, and returns what is wrong unless it passes. */
export async function runChecked(
  place: Workplace,
  name: string,
  command: Command,
): Promise<Omit<Fault, 'kind'> | undefined> {
  const { confinement, signal } = place;
  const timeoutMs = place.run.settings.commands.timeoutMinutes * 60_000;
  const folder = processFolder(place, 'commands', randomUUID());
  place.report({ doing: oneLine(name) });
  const { passed, timedOut, interrupted, output, hint } = await runCommand(
    { ...command, folder, confinement, timeoutMs },
    { signal },
  );
  await rm(folder, { recursive: true, force: true });
  signal.throwIfAborted();
  if (interrupted) throw new TransientError(`${name} was ended from outside.`);
  appendLog(place.log, { type: 'command', at: Date.now(), name, passed, output });
  if (passed) return undefined;
  const how = timedOut
    ? `takes longer than ${describeDuration(timeoutMs)} (commands.timeoutMinutes)`
    : 'fails';
  return { summary: `${name} ${how}`, output, hint };
}
