import { existsSync } from 'node:fs';
import type { Client } from '@temporalio/client';
import { type ListedRun, listCurrentRuns, listOpenRuns } from '../../activities/run-list.ts';
import { poolAccess } from '../../adapters/pool/access.ts';
import { gatherRun } from '../../adapters/pool/checkpoints.ts';
import { openProject, type Project } from '../../adapters/project/project.ts';
import { fetchBranches } from '../../adapters/sources/branches.ts';
import { projectKey } from '../../adapters/sources/snapshot.ts';
import { LocusError, messageOf, UsageError } from '../../domain/errors.ts';
import { poolAddress } from '../../domain/pool.ts';
import { pickRun, type Wanted, wantedBy } from '../../domain/run-reference.ts';
import { clientAt, connect, connectPool } from '../../worker/client.ts';
import { hasDatabase, runningEngine } from '../../worker/engine.ts';
import { tell } from '../output.ts';
import { RunEndedError } from './steer.ts';

export interface Selection {
  client: Client;
  project: Project;
  run: ListedRun;
}

/** A project's runs, on the embedded engine and in its pool. */
export interface Engines {
  /** Newest first. It has every open run, and of the others at least those that are wanted. */
  list: (wanted: Wanted<ListedRun>) => Promise<ListedRun[]>;
  listOpen: () => Promise<ListedRun[]>;
  select: (run: ListedRun) => Selection;
}

async function connectPoolIfSet({ settings, env }: Project): Promise<Client | undefined> {
  try {
    return poolAddress(settings, env) ? await connectPool(poolAccess(settings, env)) : undefined;
  } catch (error) {
    if (!hasDatabase()) throw error;
    tell(`The pool's runs are left out. ${messageOf(error)}`);
    return undefined;
  }
}

/** The embedded engine, unless no run can exist there: looking at runs never makes a database. */
export async function connectIfUsed(): Promise<Client | undefined> {
  return hasDatabase() ? connect(tell) : undefined;
}

/** A checkout's runs that are at work on the embedded engine. This neither starts an engine nor keeps one up. */
export async function peekRunsAtWork(root: string): Promise<ListedRun[]> {
  const engine = runningEngine();
  if (!engine) return [];
  const client = clientAt(engine.port);
  const key = projectKey(await openProject(root, process.env));
  const open = await client.withDeadline(Date.now() + 5000, () => listOpenRuns(client, key));
  return open.filter((run) => run.root === root && run.status === 'running');
}

export async function openEngines(known?: Project): Promise<Engines> {
  const project = known ?? (await openProject(process.cwd(), process.env));
  const [own, pool] = await Promise.all([connectIfUsed(), connectPoolIfSet(project)]);
  const clients = [own, pool].filter((client) => client !== undefined);
  const gather = async (list: typeof listOpenRuns): Promise<ListedRun[]> => {
    const lists = await Promise.all(clients.map((client) => list(client, projectKey(project))));
    return lists.flat().toSorted((a, b) => b.startedAt - a.startedAt);
  };
  return {
    list: (wanted) => gather((client, key) => listCurrentRuns(client, key, { wanted })),
    listOpen: () => gather(listOpenRuns),
    select: (run) => ({ client: (run.flags.pool ? pool : own) as Client, project, run }),
  };
}

/** The run of this folder's project that an id's start, an issue's number or `last` names. */
export async function selectRun(reference?: string): Promise<Selection> {
  const { list, select } = await openEngines();
  return select(pickRun(await list(wantedBy(reference)), reference));
}

/** Likewise for a command that steers. With no name, it means the one open run, and never guesses among several. */
export async function selectOpenRun(reference?: string): Promise<Selection> {
  const { list, select } = await openEngines();
  const all = await list(wantedBy(reference));
  const open = all.filter((run) => run.open);
  if (reference === undefined && open.length > 1)
    throw new UsageError(`Several runs are open. Name one of ${open.map(({ id }) => id).join(', ')}.`);
  const ended = all.filter((run) => !run.open);
  const run = pickRun(reference?.toLowerCase() === 'last' ? all : [...open, ...ended], reference);
  if (!run.open)
    throw new RunEndedError(`Run ${run.id} has ended. See it with \`locus runs show ${run.id}\`.`);
  return select(run);
}

/** The checkout that a run began in, for a command that no other clone can serve. */
export function openOrigin({ id, root }: ListedRun): Promise<Project> {
  if (existsSync(root)) return openProject(root, process.env);
  throw new LocusError(
    `Run ${id} began in ${root}, which is gone. Put that checkout back, or end the run with \`locus runs stop ${id}\` if it is open.`,
  );
}

/** The clone that has a run's commits. Clones of one repository share their list of runs. */
export async function checkoutOf({ project, run }: Selection): Promise<Project> {
  if (run.flags.pool) {
    await Promise.all([fetchBranches(project), gatherRun(project, project.remote ?? 'origin', run.id)]);
    return project;
  }
  return run.root !== project.root && existsSync(run.root) ? openProject(run.root, project.env) : project;
}
