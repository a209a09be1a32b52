import { takeBaseline } from '../../adapters/git/baseline.ts';
import { lessonsFor } from '../../adapters/project/lessons.ts';
import { openProject } from '../../adapters/project/project.ts';
import { snapshot } from '../../adapters/sources/snapshot.ts';
import { keepImages, readImages } from '../../adapters/team/images.ts';
import { readTeams, staffOf } from '../../adapters/team/teams.ts';
import { UsageError } from '../../domain/errors.ts';
import { describeIssue } from '../../domain/issue-jobs.ts';
import { runFlagsSchema } from '../../domain/run-plan.ts';
import type { RunView } from '../../domain/run-view.ts';
import { chooseTeam } from '../../domain/team/mentions.ts';
import { budgetOf } from '../../domain/team/team.ts';
import { keepStart, oneLine, paragraphs } from '../../domain/text.ts';
import { connectFor } from '../../worker/client.ts';
import { flagsOf, type TeamRunOptions } from '../commands/run-options.ts';
import { openGitHub, readNamedIssues } from '../github.ts';
import { tell } from '../output.ts';
import { catchInterrupt, report } from '../runs/attend.ts';
import { checkTeam, earlierTeamRun, startTeamRun, teamRunName } from '../runs/team-start.ts';
import { type Attended, attendTeam } from './team-steer.ts';

const longestRequest = 100_000;

async function readRequest(
  words: string,
  reference: string | undefined,
): Promise<{ title: string; request: string }> {
  const [issue] = reference === undefined ? [] : await readNamedIssues(await openGitHub(), [reference]);
  return {
    title: oneLine(issue ? `#${issue.number} ${issue.title}` : words, 100),
    request: paragraphs(words, issue && keepStart(describeIssue(issue), longestRequest)),
  };
}

async function showEarlier(
  attended: Attended,
  view: RunView,
  options: TeamRunOptions,
  interrupt: AbortSignal,
): Promise<void> {
  const { id, endedAt } = view;
  if (endedAt === undefined) {
    tell(`Run ${id} has this request already. Following that one.`);
    return attendTeam(attended, options, interrupt);
  }
  tell(
    `Run ${id} has had this request, so nothing is started. To run it anew, first \`locus team discard ${id}\`.`,
  );
  return report([view], options, interrupt);
}

export async function run(words: string, options: TeamRunOptions): Promise<void> {
  if (!words.trim() && options.issue === undefined)
    throw new UsageError(
      'Say what the team should do, as in `locus team run "Add a dark theme"`, or give --issue.',
    );
  if (words.length > longestRequest)
    throw new UsageError(
      `The request is over ${longestRequest} characters. Put the text in a file, and name the file.`,
    );
  const images = readImages(options.image ?? []);
  const project = await openProject(process.cwd(), process.env);
  // Only the user's own words can mention anyone: an issue's text may be a stranger's.
  const { team: chosen, forced, notes } = chooseTeam(readTeams(project.root), words, options.team);
  for (const note of notes) tell(note);

  // As a flag, the team's budget holds when the run is resumed.
  const budget = { ...budgetOf(chosen, project.settings.budget), ...options.budget };
  const flags = runFlagsSchema.parse({ ...flagsOf(options), budget, pool: options.pool });
  const context = snapshot(project, flags);
  const team = staffOf(project, chosen, context);
  const [{ title, request }, baseline] = await Promise.all([
    readRequest(words.trim(), options.issue),
    takeBaseline(project),
    checkTeam(project, context, team),
  ]);
  const client = await connectFor(context, tell);
  const interrupt = catchInterrupt();
  const name = teamRunName(project, [team.name, words, options.issue, options.image]);
  const earlier = await earlierTeamRun(client, project, name, baseline);
  if (earlier) return showEarlier({ client, project, run: earlier.run }, earlier.view, options, interrupt);

  const start = {
    kind: 'team',
    title,
    request,
    context,
    flags,
    team,
    forced,
    baseline,
    memory: lessonsFor(project.root, request),
    images: keepImages(context.id, images),
    yes: options.yes ?? false,
  };
  const open = await startTeamRun(client, project, start, name);
  await attendTeam({ client, project, run: open }, options, interrupt);
}
