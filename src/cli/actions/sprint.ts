import {
  closeMilestone,
  createMilestone,
  listMilestones,
  readMilestone,
  readMilestones,
} from '../../adapters/github/milestones.ts';
import { readSprints } from '../../adapters/github/read-sprints.ts';
import { setIssueOrders } from '../../adapters/github/write-issues.ts';
import { LocusError } from '../../domain/errors.ts';
import { criticalPath } from '../../domain/graph.ts';
import { parseIssueReference } from '../../domain/issue.ts';
import { limits } from '../../domain/posts.ts';
import { findSprint, isFinished, reorder, sprintGraph } from '../../domain/sprint.ts';
import { checkLength, openGitHub } from '../github.ts';
import { type JsonOption, show, tell } from '../output.ts';
import { renderSprint, renderSprints, toSprintRow } from '../views/sprint.ts';

export async function create(
  title: string,
  options: JsonOption & { due?: string; description?: string },
): Promise<void> {
  checkLength('name', title, limits.title);
  const { due: dueOn, description } = options;
  const { milestone, created } = await createMilestone(await openGitHub(), { title, dueOn, description });
  show(options, { ...milestone, created }, ({ title, state, url }) =>
    created ? `Created "${title}": ${url}` : `"${title}" exists already (${state}), and is unchanged: ${url}`,
  );
}

export async function list(options: JsonOption & { all?: boolean }): Promise<void> {
  const milestones = await readMilestones(await openGitHub(), options);
  const sprints = milestones.map(toSprintRow);
  show(options, sprints, () => renderSprints(sprints) || 'No sprints. Make one with `locus sprint create`.');
}

export async function view(name: string, options: JsonOption): Promise<void> {
  const github = await openGitHub();
  const { sprints } = await readSprints(github, { name, all: true, trustedBots: github.trustedBots });
  for (const sprint of sprints) {
    const graph = sprintGraph(sprint.issues.filter((issue) => !isFinished(issue)));
    show(options, { ...sprint, graph, criticalPath: criticalPath(graph) }, renderSprint);
  }
}

export async function order(name: string, references: string[], options: JsonOption): Promise<void> {
  const github = await openGitHub();
  const numbers = references.map((reference) => parseIssueReference(reference, github.repository));
  const { title, issues } = await readMilestone(github, name);
  for (const number of numbers) {
    const issue = issues.find((member) => member.number === number);
    if (!issue)
      throw new LocusError(`#${number} is not in "${title}". Add it with \`locus issue label --sprint\`.`);
    if (isFinished(issue)) tell(`#${number} is finished, and stays where it is.`);
  }
  const ordered = reorder(issues, numbers);
  await setIssueOrders(github, ordered);
  const places = ordered.map(({ number, order }) => ({ number, order }));
  show(
    options,
    places,
    () => `Order of "${title}": ${places.map(({ number }) => `#${number}`).join(', ') || 'all finished'}`,
  );
}

export async function close(name: string, options: JsonOption): Promise<void> {
  const github = await openGitHub();
  const { number, title, url, state } = findSprint(name, await listMilestones(github, { all: true }));
  const changed = state === 'open';
  if (changed) await closeMilestone(github, number);
  show(options, { number, title, url, changed }, () =>
    changed ? `Closed "${title}".` : `"${title}" is closed already.`,
  );
}
