import { existsSync } from 'node:fs';
import type { Client } from '@temporalio/client';
import { type ListedRun, listOpenRuns, listRuns } from '../../activities/run-list.ts';
import { openProject, type Project } from '../../adapters/project/project.ts';
import { projectKey } from '../../adapters/sources/snapshot.ts';
import { LocusError, UsageError } from '../../domain/errors.ts';
import { noRuns, pickRun } from '../../domain/run-reference.ts';
import { connect } from '../../worker/client.ts';
import { hasDatabase } from '../../worker/engine.ts';
import { tell } from '../output.ts';
import { RunEndedError } from './steer.ts';

export interface Selection {
  client: Client;
  project: Project;
  run: ListedRun;
}

/** The run that an id's start, an issue's number or `last` names. `project` is the project's key. */
export async function findRun(client: Client, project: string, reference?: string): Promise<ListedRun> {
  return pickRun(await listRuns(client, project), reference);
}

/** A client, unless no run can exist: looking at runs never makes a database. */
export async function connectIfUsed(): Promise<Client | undefined> {
  return hasDatabase() ? connect(tell) : undefined;
}

async function openRuns(): Promise<Omit<Selection, 'run'>> {
  const project = await openProject(process.cwd(), process.env);
  const client = await connectIfUsed();
  if (!client) throw new LocusError(noRuns);
  return { client, project };
}

/** The run of this folder's project that a command names. */
export async function selectRun(reference?: string): Promise<Selection> {
  const { client, project } = await openRuns();
  return { client, project, run: await findRun(client, projectKey(project), reference) };
}

/** Likewise for a command that steers. With no name, it means the one open run, and never guesses among several. */
export async function selectOpenRun(reference?: string): Promise<Selection> {
  const { client, project } = await openRuns();
  const key = projectKey(project);
  const [open, all] = await Promise.all([listOpenRuns(client, key), listRuns(client, key)]);
  if (reference === undefined && open.length > 1)
    throw new UsageError(`Several runs are open. Name one of ${open.map(({ id }) => id).join(', ')}.`);
  const ended = all.filter(({ id }) => !open.some((run) => run.id === id));
  const run = pickRun(reference?.toLowerCase() === 'last' ? all : [...open, ...ended], reference);
  const current = open.find(({ id }) => id === run.id);
  if (!current)
    throw new RunEndedError(`Run ${run.id} has ended. See it with \`locus runs show ${run.id}\`.`);
  return { client, project, run: current };
}

/** The clone that has a run's commits. Clones of one repository share their list of runs. */
export async function checkoutOf({ project, run }: Selection): Promise<Project> {
  return run.root !== project.root && existsSync(run.root) ? openProject(run.root, project.env) : project;
}
