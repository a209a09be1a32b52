import { describeRoute, type Route } from '../../domain/agent.ts';
import type { RunView } from '../../domain/run-view.ts';
import { teamPlanSchema } from '../../domain/team/dispatch.ts';
import type { Team } from '../../domain/team/team.ts';
import { paragraphs } from '../../domain/text.ts';
import { describeBudget } from './figures.ts';
import { renderGraph } from './graph.ts';
import { table } from './table.ts';

function exactRoute(route: Route): string {
  return route.model ? describeRoute(route) : `${route.provider}, its default model`;
}

/** All that a person needs to approve a team's plan. */
export function renderProposal({ id, proposal, budget }: RunView): string {
  const { summary, jobs, review } = teamPlanSchema.parse(proposal);
  const [reviewer, mender] = review.map(({ member, route }) => `${member} (${exactRoute(route)})`);
  return paragraphs(
    `The plan of run ${id}. ${summary}`,
    ...jobs.map(
      (job) =>
        `${job.id}: ${job.member} (${exactRoute(job.route)}), ${job.access} access\n${job.task.trim().replaceAll(/^/gm, '  ')}`,
    ),
    renderGraph(jobs, String),
    [reviewer && `Review: ${reviewer}. Findings go to ${mender}.`, describeBudget(budget)]
      .filter(Boolean)
      .join('\n'),
  );
}

export function describeApproval(view: RunView): string {
  const { id } = view;
  const steps = [
    `Run ${id} waits for your approval. No file is written before it.`,
    `  Approve:  locus team approve ${id}  (or run with --yes)`,
    `  Edit:     locus team edit ${id}`,
    `  Cancel:   locus team cancel ${id}`,
  ];
  return paragraphs(renderProposal(view), steps.join('\n'));
}

/** What to do with the work of a team run that has ended, if it has any. */
export function resultSteps({ id, kind, lanes }: RunView): string | undefined {
  if (kind !== 'team' || !lanes[0]?.head) return undefined;
  return [
    "The team's work reaches your files only when you apply it.",
    `  See it:   locus team diff ${id}`,
    `  Apply:    locus team apply ${id}`,
    `  Discard:  locus team discard ${id}`,
  ].join('\n');
}

export function renderTeams(teams: Team[]): string {
  return table(
    teams.map(({ name, members, description }, index) => [
      index === 0 ? '*' : '',
      name,
      Object.keys(members).join(', '),
      description,
    ]),
  );
}

export function renderTeam(team: Team): string {
  const posts = [
    [team.dispatcher, 'dispatcher'],
    [team.fallbackDispatcher, 'fallback dispatcher'],
    [team.leadWriter, 'Lead Writer'],
    [team.reviewer, 'reviewer'],
  ];
  const rows = Object.entries(team.members).map(([name, { provider, model, access, role }]) => [
    name,
    posts.flatMap(([holder, post]) => (holder === name ? post : [])).join(', '),
    access,
    [provider, model].filter(Boolean).join('/'),
    role,
  ]);
  const policy = Object.entries(team.policy).map(([name, on]) => `${name}=${on}`);
  return paragraphs(
    [team.name, team.description].filter(Boolean).join(': '),
    table(rows),
    `Policy: ${policy.join(' ')}\n${describeBudget(team.budget)}`,
  );
}
