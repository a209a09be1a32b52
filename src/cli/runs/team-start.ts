import type { Client } from '@temporalio/client';
import { listRuns } from '../../activities/run-list.ts';
import { checkRun } from '../../adapters/agents/check.ts';
import { checkIdentity, treeOf } from '../../adapters/git/commit.ts';
import { shortHash } from '../../adapters/hash.ts';
import { removeShared, shareCommit } from '../../adapters/pool/checkpoints.ts';
import type { Project } from '../../adapters/project/project.ts';
import { projectKey, snapshot } from '../../adapters/sources/snapshot.ts';
import { discardResult, isKept, isUndecided, keepBaseline } from '../../adapters/team/result.ts';
import { LocusError } from '../../domain/errors.ts';
import { type RunContext, runWorkflowId } from '../../domain/run-plan.ts';
import { foldEvents, type RunView } from '../../domain/run-view.ts';
import { teamPlanSchema, type TeamRun } from '../../domain/team/dispatch.ts';
import type { Staff } from '../../domain/team/team.ts';
import { tell } from '../output.ts';
import { openOrigin, type Selection } from './find.ts';
import { readView } from './follow.ts';
import { readRun } from './history.ts';
import { type OpenRun, startRun } from './start.ts';
import { isApproved, readStart } from './team.ts';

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

export function teamRunName({ root }: Project, request: unknown): string {
  return `team-${shortHash([root, request])}`;
}

/**
 * The last run of this name, if a new one would only buy its work again: it is open, or its result is neither
 * applied nor discarded. An answer that changed no file holds for the files that it was given on.
 */
export async function earlierTeamRun(
  client: Client,
  project: Project,
  name: string,
  baseline: string,
): Promise<{ run: OpenRun; view: RunView } | undefined> {
  const key = projectKey(project);
  const [run] = await listRuns(client, key, {
    filter: `WorkflowId = ${JSON.stringify(runWorkflowId(key, name))}`,
  });
  if (!run) return undefined;
  const view = await readView({ client, run });
  const [lane] = view.lanes;
  if (view.endedAt === undefined) return { run, view };
  if (!lane || !(await isUndecided(project, run.id))) return undefined;
  if (lane.head) return { run, view };
  const [before, now] = await Promise.all([treeOf(project, lane.base), treeOf(project, baseline)]);
  return view.status === 'done' && before === now ? { run, view } : undefined;
}

/** If a run of that name is open, the result is that one. */
export async function startTeamRun(
  client: Client,
  project: Project,
  start: Omit<TeamRun, 'workflowId'>,
  name: string,
): Promise<OpenRun> {
  const { id, pool, remote = 'origin', fork } = start.context;
  const shares = pool && !fork;
  // First, or a command that is killed would leave a run whose result counts as discarded.
  await keepBaseline(project, id, start.baseline);
  if (shares) await shareCommit(project, remote, id, start.baseline);
  const run = await startRun(client, 'runTeam', name, start);
  if (run.id === id) return run;
  await Promise.all([discardResult(project, id), shares && removeShared(project, remote, id)]);
  tell(`Run ${run.id} has this request already. Following that one.`);
  return run;
}

/**
 * For `runs replay`: a new run from an earlier one's baseline, team and approved plan, with today's settings.
 * It calls no dispatcher and asks nothing. The images went with the first run's private folder.
 */
export async function replayTeamRun({ client, run }: Selection, flags = run.flags): Promise<OpenRun> {
  const project = await openOrigin(run);
  const [start, events] = await Promise.all([readStart(client, run), readRun(client, run.execution)]);
  const view = foldEvents(events);
  if (!isApproved(view)) throw new LocusError(`Run ${run.id} has no approved plan.`);
  if (!(await isKept(project, run.id)))
    throw new LocusError(`Run ${run.id} was discarded, with its baseline.`);
  const context = snapshot(project, flags);
  await checkTeam(project, context, start.team);
  if (start.images.length > 0) tell("The first run's images are not kept, so this one has none.");
  const approved = teamPlanSchema.parse(view.proposal);
  return startTeamRun(
    client,
    project,
    { ...start, context, flags, approved, images: [] },
    teamRunName(project, run.id),
  );
}
