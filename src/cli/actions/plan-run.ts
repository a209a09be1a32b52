import { isDeepStrictEqual } from 'node:util';
import { checkProvider } from '../../adapters/agents/check.ts';
import { takeBaseline } from '../../adapters/git/baseline.ts';
import { checkLogin } from '../../adapters/github/facts.ts';
import type { GitHub } from '../../adapters/github/gh.ts';
import { issuesToArrange, plansOfCommand, readWhole } from '../../adapters/plan/brief.ts';
import { findPlan, readPlan } from '../../adapters/plan/store.ts';
import { lessonsFor } from '../../adapters/project/lessons.ts';
import { openProject, type Project } from '../../adapters/project/project.ts';
import { githubFor } from '../../adapters/sources/repository.ts';
import { snapshot } from '../../adapters/sources/snapshot.ts';
import { describeCost } from '../../domain/budget.ts';
import { LocusError, UsageError } from '../../domain/errors.ts';
import { type Brief, type Plan, planStatus } from '../../domain/plan/plan.ts';
import { plannerTask, refinement } from '../../domain/plan/text.ts';
import { limits } from '../../domain/posts.ts';
import { fullName } from '../../domain/repository.ts';
import { count, oneLine, paragraphs } from '../../domain/text.ts';
import { connect } from '../../worker/client.ts';
import { decide } from '../approval.ts';
import { flagsOf, type PlanOptions } from '../commands/run-options.ts';
import { checkLength } from '../github.ts';
import { exitCodes, print, show, tell } from '../output.ts';
import { attend, attendAll, catchInterrupt, report } from '../runs/attend.ts';
import { startRun } from '../runs/start.ts';
import { describeBilling } from '../views/billing.ts';
import { planSteps, renderPlan } from '../views/plan.ts';
import { assertDraft, editPlan, withStatus } from './plan.ts';

interface Desk {
  project: Project;
  github: GitHub;
  options: PlanOptions;
}

async function openDesk(options: PlanOptions): Promise<Desk> {
  if (options.sprint !== undefined) checkLength("sprint's name", options.sprint, limits.title);
  const project = await openProject(process.cwd(), process.env);
  return { project, options, github: githubFor(project) };
}

async function assertMayFile({ github }: Desk): Promise<void> {
  const { canWrite, viewer } = await checkLogin(github);
  if (canWrite !== false) return;
  throw new LocusError(
    `${viewer} may not make milestones in ${fullName(github.repository)}. Ask for write access, or plan with --dry-run.`,
  );
}

/** Runs the planner on `task`, if there is one, and the approval with --yes. Gives the plan once that is done. */
async function work(desk: Desk, brief: Brief, task?: string): Promise<Plan | void> {
  const { project, options } = desk;
  const flags = flagsOf(options);
  const context = snapshot(project, flags);
  const prepare = async (): Promise<object | undefined> => {
    if (!task) return undefined;
    const { billing } = await checkProvider(context.route, context.settings.sandbox, project.env);
    tell(describeBilling(context, billing));
    const memory = lessonsFor(project.root, brief.directive || task);
    return { task, memory, base: await takeBaseline(project) };
  };
  const [planner] = await Promise.all([prepare(), options.dryRun || assertMayFile(desk)]);
  const client = await connect(tell);
  const interrupt = catchInterrupt();
  const { id, createdAt, directive, existing } = brief;
  const run = await startRun(client, 'planSprint', `plan-${id}`, {
    kind: 'plan',
    title: `${task ? 'Plan' : 'Approve'} ${oneLine(directive, 80) || 'the open issues'}`,
    request: directive,
    context,
    flags,
    brief: { id, createdAt, directive, existing },
    sprint: options.sprint,
    planner,
    approve: options.yes ?? false,
  });
  if (run.id !== context.id) tell(`Run ${run.id} is at work on plan ${id} already. Following that one.`);
  if (options.detach) return attendAll(client, [run], options, interrupt);
  const view = await attend(client, run, interrupt);
  if (view.status !== 'done') return report([view], options, interrupt);
  if (task) tell(`Planned in ${count(view.spend.calls, 'agent call')}, cost ${describeCost(view.spend)}.`);
  return readPlan(project.root, id);
}

function present(plan: Plan, options: PlanOptions): void {
  const isDraft = planStatus(plan) === 'draft';
  const next = isDraft ? planSteps(plan) : `${plan.milestone?.url}\nStart it with \`locus run\`.`;
  show(options, withStatus(plan), () => paragraphs(renderPlan(plan), next));
  if (isDraft && !options.dryRun) process.exitCode = exitCodes.waiting;
}

async function file(desk: Desk, plan: Plan): Promise<void> {
  const { options } = desk;
  if (plan.milestone && options.sprint && options.sprint.toLowerCase() !== plan.sprint.toLowerCase())
    throw new LocusError(`Plan ${plan.id} has its sprint already, "${plan.sprint}". Leave the name out.`);
  if (options.dryRun || planStatus(plan) === 'approved') return present(plan, options);
  const filed = await work({ ...desk, options: { ...options, yes: true } }, plan);
  if (filed) present(filed, options);
}

async function propose(desk: Desk, plan: Plan): Promise<void> {
  const { project, options } = desk;
  const current = (): Plan => readPlan(project.root, plan.id);
  if (options.dryRun || options.yes) return file(desk, plan);
  const answer = await decide({
    describe: () => renderPlan(current()),
    edit: () => editPlan(project.root, plan.id),
  });
  if (answer === 'approve') return file({ ...desk, options: { ...options, sprint: undefined } }, current());
  return answer === 'cancel' ? print(planSteps(plan)) : present(current(), options);
}

async function draft(desk: Desk, brief: Brief, task: string): Promise<void> {
  const plan = await work(desk, brief, task);
  if (plan) await propose(desk, plan);
}

export async function create(directive: string, options: PlanOptions): Promise<void> {
  const { fromIssues, sprint } = options;
  if (!directive.trim() && !fromIssues)
    throw new UsageError('Say what to plan, as in `locus plan "Add sign-in"`, or use --from-issues.');
  if (directive.trim()) checkLength('directive', directive, limits.body);
  const desk = await openDesk(options);
  const { project, github } = desk;
  const { id, earlier } = plansOfCommand(project.root, [directive, fromIssues, sprint]);
  const begun = earlier.find((plan) => planStatus(plan) === 'approving');
  if (begun) return file(desk, begun);

  const issues = fromIssues
    ? await readWhole(github, await issuesToArrange(github, sprint), project.settings.github.trustedBots)
    : undefined;
  const existing = issues?.map(({ number, title, dependsOn = [] }) => {
    return { id: String(number), title, dependsOn: dependsOn.map(String) };
  });
  const waiting = earlier.findLast(
    (plan) => planStatus(plan) === 'draft' && isDeepStrictEqual(plan.existing, existing),
  );
  if (waiting) {
    tell(
      `Plan ${waiting.id} was drafted for this already. For a new one, delete .locus/plans/${waiting.id}.json.`,
    );
    return propose(desk, waiting);
  }
  const brief = { id, createdAt: new Date().toISOString(), directive, existing };
  return draft(desk, brief, plannerTask(directive, issues));
}

export async function refine(reference: string, feedback: string, options: PlanOptions): Promise<void> {
  checkLength('feedback', feedback, limits.body);
  const desk = await openDesk(options);
  const { project, github } = desk;
  const plan = findPlan(project.root, reference);
  assertDraft(plan);
  const numbers = plan.existing?.map(({ id }) => Number(id));
  const issues = numbers && (await readWhole(github, numbers, project.settings.github.trustedBots));
  return draft(desk, plan, paragraphs(plannerTask(plan.directive, issues), refinement(plan, feedback)));
}

export async function approve(reference: string, options: PlanOptions): Promise<void> {
  const desk = await openDesk(options);
  return file(desk, findPlan(desk.project.root, reference));
}
