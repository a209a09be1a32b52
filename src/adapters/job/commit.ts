import { commitMessage } from '../../domain/commit-text.ts';
import type { Change, Fault, Progress } from '../../domain/job.ts';
import { checkpointRef } from '../../domain/run-plan.ts';
import { keepEnd, listSome } from '../../domain/text.ts';
import { restore, stageWork } from '../git/changes.ts';
import { commitTree, type NewCommit, signsCommits, treeOf } from '../git/commit.ts';
import { git } from '../git/git.ts';
import { findHooks } from '../git/hooks.ts';
import { applyOnto, withMarkers } from '../git/replay.ts';
import { type Hooks, runHook } from './hooks.ts';
import { findSecret, findWarnings } from './inspect.ts';
import type { Workplace } from './workplace.ts';

function commitOn(
  { run, job, checkout }: Workplace,
  base: string,
  content: Pick<NewCommit, 'tree' | 'message' | 'signs'>,
): Promise<string> {
  const parents = job.merge ? [base, job.merge] : [base];
  const signingMs = run.settings.commands.signingSeconds * 1000;
  return commitTree(checkout, { ...content, parents, signingMs, ref: checkpointRef(run.id, job.id) });
}

function conflictIn(files: string[], report: string): Fault | undefined {
  if (files.length === 0) return undefined;
  return {
    kind: 'conflict',
    summary: `The change conflicts with the branch in ${listSome(files, 5)}`,
    output: keepEnd(report, 16_000),
  };
}

async function checkPush(
  place: Workplace,
  hooks: Hooks,
  base: string,
  commit: string,
): Promise<Fault | undefined> {
  const { branch } = place.lane;
  const { remote } = place.run;
  if (!branch || !remote) return undefined;
  const refs = `HEAD ${commit} refs/heads/${branch} ${base}\n`;
  return (await runHook(place, hooks, 'pre-push', { head: commit, push: { remote, refs } })).fault;
}

/**
 * Makes one commit of all that the worktree holds beyond the job's base. Work that a hook refuses is committed too,
 * with its fault, so that it is safe and yet cannot land.
 */
export async function commitWork(
  place: Workplace,
  { base, subject, change }: Progress,
): Promise<Change | undefined> {
  const { repository, checkout, job } = place;
  const [staged, baseTree, hooks, signs] = await Promise.all([
    stageWork(checkout),
    treeOf(repository, base),
    findHooks(repository, checkout),
    signsCommits(checkout),
  ]);
  if (staged === baseTree && !job.merge) return undefined;

  const conflicts = withMarkers(checkout, change?.conflicts ?? []);
  const unresolved = conflictIn(conflicts, `Conflict markers are left in:\n${conflicts.join('\n')}`);
  const before = unresolved ?? (await runHook(place, hooks, 'pre-commit', { head: base })).fault;
  // A pre-commit hook may have formatted the files.
  const tree = hooks.has('pre-commit') ? await stageWork(checkout) : staged;
  const proposed = commitMessage(job, subject);
  const edited = before ? {} : await runHook(place, hooks, 'commit-msg', { head: base, message: proposed });
  const message = edited.message ?? proposed;

  const [commit, secret, warnings] = await Promise.all([
    commitOn(place, base, { tree, message, signs }),
    findSecret(place, base, tree),
    findWarnings(place, base, tree),
  ]);
  const fault = secret ?? before ?? edited.fault ?? (await checkPush(place, hooks, base, commit));
  if (hooks.has('pre-push')) await restore(checkout, commit);
  return { base, commit, tree, message, conflicts, warnings, fault };
}

/** Moves a change onto another commit. Conflicts are committed with their markers, as a fault for an agent to mend. */
export async function replay(place: Workplace, change: Change, onto: string): Promise<Change> {
  const { checkout, job } = place;
  if (change.base === onto && change.commit !== job.merge) {
    await restore(checkout, change.commit);
    await git(checkout, ['update-ref', checkpointRef(place.run.id, job.id), change.commit]);
    return change;
  }
  const [{ files, report }, signs] = await Promise.all([
    applyOnto(checkout, onto, change.commit === job.merge ? 'merge' : 'pick', change.commit),
    signsCommits(checkout),
  ]);
  const tree = await (files.length > 0 ? stageWork(checkout) : git(checkout, ['write-tree']));
  const message = change.message || commitMessage(job, undefined);
  const commit = await commitOn(place, onto, { tree, message, signs });
  return {
    base: onto,
    commit,
    tree,
    message,
    conflicts: files,
    warnings: change.warnings,
    fault: conflictIn(files, report),
  };
}
