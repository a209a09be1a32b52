import { listManagedPullRequests } from '../../adapters/github/managed-pull-requests.ts';
import { readMilestones } from '../../adapters/github/milestones.ts';
import { listPlans } from '../../adapters/plan/store.ts';
import { uncommittedEntries } from '../../adapters/project/memory-status.ts';
import { openProject, type Project } from '../../adapters/project/project.ts';
import { githubFor } from '../../adapters/sources/repository.ts';
import { messageOf } from '../../domain/errors.ts';
import { planStatus } from '../../domain/plan/plan.ts';
import type { RunRow } from '../../domain/run-row.ts';
import { type JsonOption, show, tell } from '../output.ts';
import { toSprintRow } from '../views/sprint.ts';
import { needsOf, renderStatus, type Status } from '../views/status.ts';

/** What is on this machine is still worth showing when GitHub cannot be asked. */
async function askGitHub(
  project: Project,
): Promise<Pick<Status, 'sprints' | 'pullRequests' | 'unavailable'>> {
  try {
    const github = githubFor(project);
    const [milestones, pullRequests] = await Promise.all([
      readMilestones(github),
      listManagedPullRequests(github),
    ]);
    return { sprints: milestones.map(toSprintRow).filter(({ linedUp }) => linedUp), pullRequests };
  } catch (error) {
    return { sprints: [], pullRequests: [], unavailable: messageOf(error) };
  }
}

/** Temporal's client loads while GitHub answers. */
async function openRuns(project: Project): Promise<RunRow[]> {
  const { openEngines } = await import('../runs/find.ts');
  return (await openEngines(project)).listOpen();
}

export async function status(options: JsonOption): Promise<void> {
  const project = await openProject(process.cwd(), process.env);
  const [onGitHub, runs, uncommittedMemory] = await Promise.all([
    askGitHub(project),
    openRuns(project),
    uncommittedEntries(project.root, project.env),
  ]);
  const draftPlans = listPlans(project.root, tell).flatMap((plan) =>
    planStatus(plan) === 'draft' ? plan.id : [],
  );
  const found = { runs, ...onGitHub, draftPlans, uncommittedMemory };
  show(options, { needs: needsOf(found), ...found }, renderStatus);
}
