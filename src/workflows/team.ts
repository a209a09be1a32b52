import { condition } from '@temporalio/workflow';
import { parseProposal } from '../domain/proposal.ts';
import type { RunView } from '../domain/run-view.ts';
import { teamAnswer } from '../domain/team/answer.ts';
import {
  checkDispatch,
  leadWriterAlone,
  type Rules,
  type TeamPlan,
  type TeamRun,
  teamRunSchema,
} from '../domain/team/dispatch.ts';
import {
  dispatchJob,
  fixJob,
  listFindings,
  plannedJobs,
  reviewJob,
  teamLane,
  type TeamPhase,
  teamPhases,
  verdictSchema,
} from '../domain/team/jobs.ts';
import { count, keepStart, oneLine } from '../domain/text.ts';
import { conduct, settle } from './run/conduct.ts';
import { awaitApproval, consult } from './run/consult.ts';
import { addGraph } from './run/delivery.ts';
import { jobsOf, type Run } from './run/state.ts';
import { withinBudget } from './run/steps.ts';

/** Takes a request through a team's dispatcher, jobs and review, to a commit that the user may apply. */
export function runTeam(input: unknown): Promise<RunView> {
  return conduct(teamRunSchema, input, async (run, start) => {
    const { baseline: base, approved, team } = start;
    addGraph(run, { jobs: [], lanes: [{ id: teamLane, base, head: base, origin: 'user', ordered: true }] });
    const plan = approved ?? (await dispatch(run, start));
    enter(run, 'Approval');
    await execute(run, start, await approval(run, start, plan));
    const changed = jobsOf(run).some(({ outcome }) => outcome?.status === 'landed');
    const verdict = changed && team.reviewer ? await review(run, start, team.reviewer) : undefined;
    await settle(run);
    enter(run, 'Complete');
    return teamAnswer(run.view, verdict);
  });
}

function enter(run: Run, name: TeamPhase): void {
  run.emit({ type: 'phase', name, phases: [...teamPhases] });
}

/** The budget is read each time, since a resume may have raised it. */
function rulesOf(run: Run, { team }: TeamRun, forced: string[] = []): Rules {
  return { team, forced, budget: run.start.context.settings.budget };
}

async function dispatch(run: Run, start: TeamRun): Promise<TeamPlan> {
  const { team, forced } = start;
  const ask = (id: string, member: string): ReturnType<typeof consult<TeamPlan>> =>
    consult(run, dispatchJob(start, id, member, rulesOf(run, start, forced)), (answer) =>
      checkDispatch(answer, rulesOf(run, start, forced)),
    );
  const fallBack = (problem: string, next: string): void =>
    run.emit({
      type: 'note',
      tag: 'fallback',
      text: `${next}, for want of a valid plan: ${oneLine(problem, 2000)}`,
    });

  enter(run, 'Planning');
  let result = await ask('dispatch', team.dispatcher);
  if ('problem' in result && team.fallbackDispatcher) {
    fallBack(result.problem, `Asking ${team.fallbackDispatcher}`);
    result = await ask('dispatch-fallback', team.fallbackDispatcher);
  }
  if ('answer' in result) return result.answer;
  if (!team.policy.leadWriterFallback)
    throw new Error(
      `There is no valid plan, and the team's policy allows no Lead Writer fallback.\n${result.problem}`,
    );
  fallBack(result.problem, `Going on with ${team.leadWriter} alone`);
  return checkDispatch(leadWriterAlone(start, result.problem), rulesOf(run, start));
}

async function approval(run: Run, start: TeamRun, plan: TeamPlan): Promise<TeamPlan> {
  // An edit is the user's later word, so it may drop a member that the request forced.
  if (!start.yes && !start.approved)
    return awaitApproval(run, plan, (edited) => checkDispatch(edited, rulesOf(run, start)));
  run.emit({ type: 'proposal', proposal: plan });
  return plan;
}

async function execute(run: Run, start: TeamRun, plan: TeamPlan): Promise<void> {
  const jobs = plannedJobs(start, plan);
  const writer = jobs.find(({ access }) => access === 'write');
  if (start.images.length > 0) {
    const seers = `the dispatcher${writer ? ` and the first coding job, ${writer.id}` : ''}`;
    const text = `${count(start.images.length, 'image')} for ${seers}. All other jobs get text only.`;
    run.emit({ type: 'note', tag: 'boundary', text });
  }
  if (jobs.some(({ access }) => access === 'read')) enter(run, 'Specialists');
  addGraph(run, { jobs, lanes: [] });
  if (writer) {
    await condition(() => jobsOf(run).some(({ spec, attempts }) => spec.access === 'write' && attempts > 0));
    enter(run, 'Coding Jobs');
  }
  await settle(run);
}

/** Reviews and mends until nothing is found, or the Lead Writer stands by the code. Says how that ended. */
async function review(run: Run, start: TeamRun, reviewer: string): Promise<string> {
  enter(run, 'Review');
  for (let round = 1; ; round++) {
    await withinBudget(run, { rounds: round - 1 });
    const done = jobsOf(run).flatMap(({ spec }) => (spec.phase === 'Planning' ? [] : spec.id));
    const result = await consult(run, reviewJob(start, reviewer, round, done.toReversed()), (answer) =>
      parseProposal(verdictSchema, answer),
    );
    if ('problem' in result)
      return `The work is not reviewed: ${reviewer} gave no valid answer. ${result.problem}`;
    const { findings, summary } = result.answer;
    if (findings.length === 0) return `Review (${reviewer}): no findings. ${keepStart(summary, 4000)}`;

    const found = keepStart(listFindings(result.answer), 20_000);
    run.emit({
      type: 'note',
      job: `review-${round}`,
      tag: 'info',
      text: `${count(findings.length, 'finding')}:\n${found}`,
    });
    const fix = fixJob(start, round, result.answer);
    addGraph(run, { jobs: [fix], lanes: [] });
    await settle(run);
    if (run.jobs.get(fix.id)?.outcome?.status !== 'landed')
      return `Review (${reviewer}), not mended:\n${found}`;
  }
}
