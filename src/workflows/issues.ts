import { graphRunSchema } from '../domain/run-plan.ts';
import { summarizeRun } from '../domain/run-summary.ts';
import type { RunView } from '../domain/run-view.ts';
import { paragraphs } from '../domain/text.ts';
import { polishPullRequests } from './pull-requests/polish.ts';
import { conduct, settle } from './run/conduct.ts';
import { addGraph } from './run/delivery.ts';

/** Takes issues, or a sprint of them, to pull requests. */
export function runIssues(input: unknown): Promise<RunView> {
  return conduct(graphRunSchema, input, async (run, { graph }) => {
    addGraph(run, graph);
    // A sprint that is taken over may have nothing left to do but its pull request.
    for (const lane of run.lanes.values()) lane.deliver();
    await settle(run);
    if (!run.start.flags.review) return undefined;
    const delivered = summarizeRun(run.view);
    return paragraphs(delivered, await polishPullRequests(run));
  });
}
