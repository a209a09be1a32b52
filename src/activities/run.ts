import { usesLargeFiles } from '../adapters/git/provision.ts';
import * as remotes from '../adapters/git/remote.ts';
import { removeWorktree } from '../adapters/git/worktree.ts';
import { expectPost, type GitHub } from '../adapters/github/gh.ts';
import { setIssueStates } from '../adapters/github/labels.ts';
import * as pullRequests from '../adapters/github/pull-requests.ts';
import { repositoryOf } from '../adapters/job/workplace.ts';
import { gatherCommits } from '../adapters/pool/checkpoints.ts';
import { notify } from '../adapters/notify.ts';
import { readEnvironment, removeRunFolder } from '../adapters/run-folder.ts';
import { LocusError } from '../domain/errors.ts';
import type { Notice } from '../domain/notice.ts';
import type { RunContext } from '../domain/run-plan.ts';
import { activity } from './activity.ts';

export function githubOf({ id, repository }: RunContext): GitHub {
  if (!repository) throw new LocusError('This run has no GitHub repository.');
  return { repository, env: readEnvironment(id) };
}

export const pushBranch = activity(
  async (_, run: RunContext, push: remotes.Push, pullRequest: false | 'open' | 'update') => {
    const repository = repositoryOf(run);
    const { remote = 'origin' } = run;
    if (run.pool) await gatherCommits(repository, remote, [push.head]);
    if (usesLargeFiles(repository)) await remotes.pushLargeFiles(repository, remote, push.head);
    const pushing = remotes.pushBranch(repository, remote, push);
    if (pullRequest) pullRequests.expectSave(githubOf(run), pullRequest);
    // The issues' labels follow each push.
    if (run.repository && run.settings.agent.autoLabel) expectPost(githubOf(run), 'graphql');
    return pushing;
  },
);

export const savePullRequest = activity(
  ({ retried }, run: RunContext, pullRequest: Parameters<typeof pullRequests.savePullRequest>[1]) => {
    const head = run.fork ? `${run.fork.repository.owner}:${pullRequest.head}` : pullRequest.head;
    return pullRequests.savePullRequest(githubOf(run), {
      ...pullRequest,
      head,
      retried: retried || pullRequest.retried,
    });
  },
);

export const labelIssues = activity((_, run: RunContext, changes: Parameters<typeof setIssueStates>[1]) =>
  setIssueStates(githubOf(run), changes),
);

export const giveNotice = activity((_, run: RunContext, notice: Notice) => notify(run, notice));

/** Removes the worktrees whose work is safe elsewhere, and all that the run kept private. */
export const closeRun = activity(
  async (_, run: RunContext, worktrees: string[], capturing: boolean, notice?: Notice) => {
    // The notifier needs the environment that is about to go.
    if (notice) await notify(run, notice);
    await Promise.all([
      // A capture still needs the run's environment, and removes the folder when it ends.
      capturing ? undefined : removeRunFolder(run.id),
      ...worktrees.map((name) => removeWorktree({ ...run, env: {} }, name)),
    ]);
  },
);
