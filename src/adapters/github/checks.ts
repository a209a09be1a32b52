import * as z from 'zod';
import { LocusError } from '../../domain/errors.ts';
import type { CheckResult } from '../../domain/pull-request.ts';
import { fullName } from '../../domain/repository.ts';
import { inert, paragraphs } from '../../domain/text.ts';
import { ghApi, type GitHub } from './gh.ts';
import { nodesOf } from './pages.ts';

const failures = ['FAILURE', 'ERROR', 'TIMED_OUT', 'STARTUP_FAILURE'];
const passes = ['SUCCESS', 'NEUTRAL', 'SKIPPED'];

/** One that was cancelled, or awaits an approval, has not passed, and yet is nothing that a change could mend. */
function stateOf(conclusion: string | null): CheckResult['state'] {
  if (failures.includes(conclusion ?? '')) return 'failed';
  return passes.includes(conclusion ?? '') ? 'passed' : 'pending';
}

export const checksFields = `commits(last: 1) { nodes { commit { statusCheckRollup { contexts(last: 100) { nodes {
  ... on StatusContext { name: context result: state summary: description }
  ... on CheckRun { name conclusion title summary databaseId checkSuite { workflowRun { workflow { name } } } }
} } } } } }`;

const text = z.string().nullish();
const checkSchema = z
  .object({
    name: z.string(),
    result: text,
    conclusion: text,
    title: text,
    summary: text,
    databaseId: z.number().nullish(),
    checkSuite: z
      .object({ workflowRun: z.object({ workflow: z.object({ name: z.string() }) }).nullable() })
      .optional(),
  })
  .transform(({ name, result, conclusion, title, summary, databaseId, checkSuite }): CheckResult => {
    const workflow = checkSuite?.workflowRun?.workflow.name;
    return {
      name: workflow ? `${workflow} / ${name}` : name,
      state: stateOf(result ?? conclusion ?? null),
      summary: paragraphs(title ?? '', summary ?? ''),
      jobId: workflow && databaseId ? databaseId : undefined,
    };
  });

/** Stands for those that the token may not see, so that they never count as passed. */
const hidden: CheckResult = { name: '', state: 'hidden', summary: '' };

/** The checks of the last commit. Of several runs of one check, the latest counts. */
export const checksSchema = nodesOf(
  z.object({
    commit: z.object({
      statusCheckRollup: z
        .object({ contexts: z.object({ nodes: z.array(checkSchema.nullable()) }) })
        .nullable(),
    }),
  }),
).transform(([last]) => {
  const all = (last?.commit.statusCheckRollup?.contexts.nodes ?? []).map((check) => check ?? hidden);
  const inOrder = all.toSorted((a, b) => (a.jobId ?? 0) - (b.jobId ?? 0));
  return [...new Map(inOrder.map((check) => [check.name, check])).values()];
});

/** A job's log up to its last error, after which it only tidies up. Empty when GitHub no longer has it. */
export async function readCheckLog(github: GitHub, { jobId }: CheckResult): Promise<string> {
  if (jobId === undefined) return '';
  const path = `repos/${fullName(github.repository)}/actions/jobs/${jobId}/logs`;
  // A newer gh withholds coloured output without this flag, and an older one does not know it.
  const reply = await ghApi(github, ['--allow-escape-sequences', path]).catch((error: unknown) => {
    if (error instanceof LocusError && error.message.includes('unknown flag')) return ghApi(github, [path]);
    throw error;
  });
  if (reply.status !== 200) return '';
  const lines = inert(reply.text).split('\n');
  const end = lines.findLastIndex((line) => line.includes('##[error]')) + 1 || lines.length;
  return lines
    .slice(0, end)
    .map((line) => line.replace(/^\S+T[\d:.]+Z /, ''))
    .join('\n');
}
