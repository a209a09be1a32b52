import type { Client } from '@temporalio/client';
import { type ListedRun, listOpenRuns } from '../../activities/run-list.ts';
import { checkRun } from '../../adapters/agents/check.ts';
import { openProject, type Project } from '../../adapters/project/project.ts';
import { fetchBranches } from '../../adapters/sources/branches.ts';
import { readIssueWork } from '../../adapters/sources/issues.ts';
import type { Reading } from '../../adapters/sources/reading.ts';
import { snapshot } from '../../adapters/sources/snapshot.ts';
import { readSprintWork } from '../../adapters/sources/sprints.ts';
import { claimsOf } from '../../domain/claims.ts';
import type { RunFlags, Source } from '../../domain/run-plan.ts';
import { tell } from '../output.ts';
import { openOrigin } from './find.ts';
import { assertFits } from './start.ts';
import { steer } from './steer.ts';

interface Resumption {
  flags?: RunFlags;
  note?: string;
  takeOver?: boolean;
}

function readAgain(project: Project, source: Source): Promise<Reading> {
  const fetching = fetchBranches(project);
  if (source.kind === 'issues') return readIssueWork(project, source.numbers, fetching);
  return readSprintWork(project, { name: source.name, only: source.titles }, fetching);
}

export function mergeFlags(earlier: RunFlags, now: RunFlags): RunFlags {
  // A provider and its model are chosen together, and so are the two ways to give the number of slots.
  const route = (now.provider ?? now.model) ? { provider: undefined, model: undefined } : {};
  const slots = now.maxParallel ? { sequential: undefined } : {};
  const given = Object.fromEntries(Object.entries(now).filter(([, value]) => value !== undefined));
  return { ...earlier, ...route, ...slots, ...given, budget: { ...earlier.budget, ...now.budget } };
}

/** Lets a run go on, with this shell's environment, a new snapshot, and its issues as they read now. */
export async function resumeRun(
  client: Client,
  run: ListedRun,
  { note, takeOver, ...given }: Resumption = {},
): Promise<void> {
  const project = await (run.flags.pool ? openProject(process.cwd(), process.env) : openOrigin(run));
  const flags = mergeFlags(run.flags, given.flags ?? {});
  const context = snapshot(project, flags, run.id);
  const [reading, open] = await Promise.all([
    run.source && readAgain(project, run.source),
    listOpenRuns(client, context.project),
    checkRun(context, project.env),
  ]);
  const work = await reading?.(claimsOf(open, takeOver, run));
  for (const line of work?.skipped ?? []) tell(line);
  const command = { action: 'resume', context, flags, note, graph: work?.graph } as const;
  assertFits(command);
  await steer(client, run, command);
}
