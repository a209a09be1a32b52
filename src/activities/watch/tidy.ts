import { WorkflowNotFoundError } from '@temporalio/client';
import { setIssueStates } from '../../adapters/github/labels.ts';
import { readIssues } from '../../adapters/github/read-issues.ts';
import { readDetails } from '../../adapters/sources/pull-requests.ts';
import { githubFor } from '../../adapters/sources/repository.ts';
import { discardResult } from '../../adapters/team/result.ts';
import { watchRunPrefix } from '../../domain/watch/bounds.ts';
import type { Survey } from '../../domain/watch/state.ts';
import { listRuns } from '../run-list.ts';
import type { Look, Runs } from './look.ts';

/** Stops the watch's runs whose issue or pull request was closed, or lost its label. Their work is kept. */
export async function stopUnwanted({ client }: Look, { recent }: Runs, { items }: Survey): Promise<void> {
  const wanted = items.filter(({ abandoned }) => !abandoned).map(({ number }) => watchRunPrefix(number));
  for (const { open, name, execution } of recent) {
    if (!open || wanted.some((prefix) => name.startsWith(prefix))) continue;
    const handle = client.workflow.getHandle(execution.workflowId, execution.runId);
    await handle.cancel().catch((error: unknown) => {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
    });
  }
}

/** Of pull requests that are no longer open, takes the merged ones: frees what their runs kept, and marks their issues done. */
export async function tidyMerged({ client, project, watch }: Look, numbers: number[]): Promise<void> {
  if (numbers.length === 0) return;
  const merged = (await readDetails(project, numbers)).pullRequests.filter(({ state }) => state === 'merged');
  if (merged.length === 0) return;
  const heads = new Set(merged.map(({ head }) => head));
  for (const { id, root, status, branches = [] } of await listRuns(client, watch.context.project)) {
    // Only a run that is done has pushed all its work.
    const isMerged =
      status === 'done' && branches.length > 0 && branches.every((branch) => heads.has(branch));
    if (isMerged && root === project.root) await discardResult(project, id);
  }
  const issues = merged.flatMap((pullRequest) => pullRequest.issues);
  if (!project.settings.agent.autoLabel || issues.length === 0) return;
  const github = githubFor(project);
  const { issues: found } = await readIssues(github, issues);
  await setIssueStates(
    github,
    found.map(({ id }) => ({ id, state: 'done' })),
  );
}
