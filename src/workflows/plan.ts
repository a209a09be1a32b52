import { sleep } from '@temporalio/workflow';
import { strictJsonSchema } from '../domain/answer-schema.ts';
import { checkDraft, draftSchema, type PlanRun, planRunSchema } from '../domain/plan/plan.ts';
import type { JobSpec } from '../domain/run-plan.ts';
import type { RunView } from '../domain/run-view.ts';
import { count } from '../domain/text.ts';
import { act } from './activities.ts';
import { conduct } from './run/conduct.ts';
import { consult } from './run/consult.ts';
import { addGraph } from './run/delivery.ts';
import type { Run } from './run/state.ts';
import { step, unlessPaused } from './run/steps.ts';

/** GitHub asks for a second between writes, and takes 80 new posts a minute. */
const pace = '1s';

/** Drafts a sprint, creates an approved one on GitHub, or does both. */
export function planSprint(input: unknown): Promise<RunView> {
  return conduct(planRunSchema, input, async (run, start) => {
    const { id } = start.brief;
    if (start.planner) await draft(run, start, start.planner);
    return start.approve
      ? approve(run, start)
      : `Plan ${id} is ready. See it with \`locus plan show ${id}\`.`;
  });
}

async function draft(
  run: Run,
  { brief, sprint }: PlanRun,
  { base, ...prompt }: NonNullable<PlanRun['planner']>,
): Promise<void> {
  addGraph(run, { jobs: [], lanes: [{ id: 'plan', base, head: base, origin: 'user', ordered: false }] });
  const planner: JobSpec = {
    ...prompt,
    id: 'planner',
    title: 'Plan the sprint',
    lane: 'plan',
    dependsOn: [],
    access: 'read',
    schema: strictJsonSchema(draftSchema),
  };
  const result = await consult(run, planner, (answer) => checkDraft(answer, brief));
  if ('problem' in result) throw new Error(`The planner gave no valid plan.\n${result.problem}`);
  const plan = { ...brief, ...result.answer, sprint: sprint ?? result.answer.sprint, filed: [] };
  await step(run, () => act('Save the plan').storePlan(run.start.context, plan));
}

async function approve(run: Run, { brief: { id }, sprint: name }: PlanRun): Promise<string> {
  const { sprint, url, filed, total } = await step(run, () =>
    act('Open the sprint').openPlannedSprint(run.start.context, id, name),
  );
  if (!url)
    throw new Error(`The sprint "${sprint}" is closed. Name another: \`locus plan approve ${id} "Name"\`.`);
  for (let index = filed; index < total; index++) {
    if (index > filed) await sleep(pace, { summary: 'Keep to the pace that GitHub allows' });
    await unlessPaused(run);
    // The first may have been created by an approval that was stopped before it heard so.
    let tries = index === filed ? 1 : 0;
    const text = await step(run, () =>
      act(`File issue ${index + 1} of ${total}`).filePlannedIssue(run.start.context, id, index, tries++ > 0),
    );
    run.emit({ type: 'note', tag: 'info', text });
  }
  return `The sprint "${sprint}" has ${count(total, 'planned issue')}: ${url}\nStart it with \`locus run\`.`;
}
