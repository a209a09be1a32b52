import type { Client } from '@temporalio/client';
import { checkRun } from '../../adapters/agents/check.ts';
import { checkIdentity } from '../../adapters/git/commit.ts';
import { shortHash } from '../../adapters/hash.ts';
import { removeShared, shareCommit } from '../../adapters/pool/checkpoints.ts';
import type { Project } from '../../adapters/project/project.ts';
import { snapshot } from '../../adapters/sources/snapshot.ts';
import { discardResult, isKept, keepBaseline } from '../../adapters/team/result.ts';
import { LocusError } from '../../domain/errors.ts';
import type { RunContext } from '../../domain/run-plan.ts';
import { pickRun } from '../../domain/run-reference.ts';
import { foldEvents } from '../../domain/run-view.ts';
import { teamPlanSchema, type TeamRun, teamRunSchema } from '../../domain/team/dispatch.ts';
import { assignee, findMember, type Staff } from '../../domain/team/team.ts';
import { tell } from '../output.ts';
import { openEngines, openOrigin, type Selection } from './find.ts';
import { readInput, readRun } from './history.ts';
import { type OpenRun, startRun } from './start.ts';

/** The team run that a command names, with the checkout that it was started in. `last` skips other kinds of run. */
export async function selectTeamRun(reference: string): Promise<Selection> {
  const { list, listOpen, select } = await openEngines();
  const [all, open] = await Promise.all([list(), listOpen()]);
  const runs = all.filter(({ kind }) => kind === 'team');
  if (runs.length === 0) throw new LocusError('There are no team runs yet. Start one with `locus team run`.');
  const run = pickRun(runs, reference);
  const current = open.find(({ id }) => id === run.id) ?? { ...run, open: false };
  const selection = select(current);
  return run.flags.pool ? selection : { ...selection, project: await openOrigin(run) };
}

/** What must hold for every member before the first of them is called. */
export async function checkTeam(
  project: Project,
  { settings, pool }: RunContext,
  team: Staff,
): Promise<void> {
  const routes = new Map(team.members.map(({ route }) => [route.provider, route]));
  const describe = async ([name, route]: [string, Staff['members'][number]['route']]): Promise<string> =>
    `${name}, billed to ${(await checkRun({ route, settings, pool }, project.env)).billing}`;
  const [uses] = await Promise.all([Promise.all([...routes].map(describe)), checkIdentity(project)]);
  tell(
    `Team ${team.name}${settings.sandbox.enabled ? '' : ', with no sandbox,'} uses ${uses.join('; and ')}.`,
  );
}

/** The same request to the same team attaches while its run is open. */
export async function startTeamRun(
  client: Client,
  project: Project,
  start: Omit<TeamRun, 'workflowId'>,
  identity: unknown,
): Promise<OpenRun> {
  const { id, pool, remote = 'origin', fork } = start.context;
  const shares = pool && !fork;
  // First, or a command that is killed would leave a run whose result counts as discarded.
  await keepBaseline(project, id, start.baseline);
  if (shares) await shareCommit(project, remote, id, start.baseline);
  const run = await startRun(client, 'runTeam', `team-${shortHash([project.root, identity])}`, start);
  if (run.id === id) return run;
  await Promise.all([discardResult(project, id), shares && removeShared(project, remote, id)]);
  tell(`Run ${run.id} has this request already. Following that one.`);
  return run;
}

async function startOf(client: Client, run: OpenRun): Promise<TeamRun> {
  return teamRunSchema.parse(await readInput(client, run.execution));
}

/**
 * For `runs replay`: a new run from an earlier one's baseline, team and approved plan, with today's settings.
 * It calls no dispatcher and asks nothing. The images went with the first run's private folder.
 */
export async function replayTeamRun({ client, run }: Selection, flags = run.flags): Promise<OpenRun> {
  const project = await openOrigin(run);
  const [start, events] = await Promise.all([startOf(client, run), readRun(client, run.execution)]);
  const { proposal, jobs } = foldEvents(events);
  if (jobs.every(({ phase }) => phase === 'Planning'))
    throw new LocusError(`Run ${run.id} has no approved plan.`);
  if (!(await isKept(project, run.id)))
    throw new LocusError(`Run ${run.id} was discarded, with its baseline.`);
  const context = snapshot(project, flags);
  await checkTeam(project, context, start.team);
  if (start.images.length > 0) tell("The first run's images are not kept, so this one has none.");
  const approved = teamPlanSchema.parse(proposal);
  return startTeamRun(client, project, { ...start, context, flags, approved, images: [] }, run.id);
}

/** For `runs reassign`: the member that a name means, if it is one. A job never goes to a member below its access. */
export async function memberAssignee(
  { client, run }: Selection,
  jobId: string,
  name: string,
): Promise<ReturnType<typeof assignee> | undefined> {
  if (run.kind !== 'team') return undefined;
  const [{ team }, events] = await Promise.all([startOf(client, run), readRun(client, run.execution)]);
  const member = findMember(team, name.replace(/^@/, '').toLowerCase());
  if (!member && name.startsWith('@'))
    throw new LocusError(
      `${name} is not in the team ${team.name}: ${team.members.map((one) => one.name).join(', ')}.`,
    );
  const job = foldEvents(events).jobs.find(({ id }) => id === jobId);
  if (job?.access === 'write' && member?.access === 'read')
    throw new LocusError(
      `${jobId} changes files, and ${member.name} may only read. Choose a member with write access.`,
    );
  return member && assignee(member);
}
