import { listFiles } from '../../adapters/git/history.ts';
import type { Project } from '../../adapters/project/project.ts';
import type { Reading } from '../../adapters/sources/reading.ts';
import { describeRoute } from '../../domain/agent.ts';
import { criticalPath } from '../../domain/graph.ts';
import { claimsOf } from '../../domain/claims.ts';
import { fileTree, jobPrompt } from '../../domain/prompt.ts';
import { jobName, type RunContext } from '../../domain/run-plan.ts';
import { paragraphs } from '../../domain/text.ts';
import type { IssueRunOptions } from '../commands/run-options.ts';
import { show } from '../output.ts';
import { renderGraph } from '../views/graph.ts';

/** Shows the graph that a run would start with, and the prompts. It starts no engine and writes nothing. */
export async function dryRun(
  project: Project,
  context: RunContext,
  reading: Reading,
  options: IssueRunOptions,
): Promise<void> {
  const { graph, skipped } = await reading(claimsOf([], options.takeOver));
  const { route, instructions, settings } = context;
  const { setup, verify } = settings.commands;
  const tree = fileTree(graph.lanes[0] ? await listFiles(project, graph.lanes[0].head) : []);
  const branches = new Map(graph.lanes.map(({ id, delivery }) => [id, delivery?.branch]));
  const jobs = graph.jobs.map((job) => {
    const { id, title, dependsOn, lane, memory } = job;
    return {
      id,
      title,
      dependsOn,
      memory,
      branch: branches.get(lane),
      prompt: jobPrompt({ ...job, tree, instructions, verify }),
    };
  });

  const plan = {
    route,
    setup,
    verify,
    maxParallel: settings.agent.maxParallel,
    criticalPath: criticalPath(jobs),
    jobs,
    skipped,
  };
  show(options, plan, () =>
    paragraphs(
      [
        `Agent:  ${describeRoute(route)}, ${plan.maxParallel} at once, ${settings.sandbox.enabled ? 'sandboxed' : 'with no sandbox'}`,
        `Setup:  ${setup ?? 'none'}`,
        `Verify: ${verify ?? 'none'}`,
      ].join('\n'),
      ...[...branches.values()].map(
        (branch) => `${branch}\n${renderGraph(jobs.filter((job) => job.branch === branch))}`,
      ),
      skipped.join('\n'),
      ...jobs.map(({ id, prompt }) => `──── The prompt for ${jobName(id)} ────\n\n${prompt}`),
      jobs.length === 0 && 'There is nothing to run.',
    ),
  );
}
