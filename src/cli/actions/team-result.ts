import { changedFiles } from '../../adapters/git/history.ts';
import { gatherRun, removeShared } from '../../adapters/pool/checkpoints.ts';
import type { Project } from '../../adapters/project/project.ts';
import { applyResult } from '../../adapters/team/apply.ts';
import { discardResult, isKept, markApplied, patchOf, type Result } from '../../adapters/team/result.ts';
import { LocusError } from '../../domain/errors.ts';
import { count, paragraphs } from '../../domain/text.ts';
import { type JsonOption, print, show, tell } from '../output.ts';
import type { Selection } from '../runs/find.ts';
import { readView } from '../runs/follow.ts';
import { selectTeamRun } from '../runs/team.ts';
import { table } from '../views/table.ts';

/** Once a pool's run has ended and its work is here, the remote need not hold it. */
async function takeResult(project: Project, { id, open }: Selection['run']): Promise<void> {
  const { remote = 'origin' } = project;
  await gatherRun(project, remote, id);
  if (!open) await removeShared(project, remote, id, 'results');
}

async function resultOf({ client, project, run }: Selection): Promise<Result> {
  const [lane] = (await readView({ client, run })).lanes;
  if (!lane) throw new LocusError(`Run ${run.id} has not begun yet.`);
  if (!(await isKept(project, run.id)))
    throw new LocusError(`Run ${run.id} was discarded, so its work is gone.`);
  if (run.flags.pool) await takeResult(project, run);
  return { base: lane.base, head: lane.head ?? lane.base };
}

async function selectEnded(reference: string): Promise<Selection> {
  const selection = await selectTeamRun(reference);
  const { id, open } = selection.run;
  if (!open) return selection;
  throw new LocusError(
    `Run ${id} has not ended. Let it finish, or end it with \`locus team cancel ${id}\`, which keeps what has landed.`,
  );
}

export async function diff(reference: string, options: JsonOption): Promise<void> {
  const selection = await selectTeamRun(reference);
  const { project, run } = selection;
  const result = await resultOf(selection);
  if (options.json) {
    const files = await changedFiles(project, result.base, result.head);
    return show(options, { id: run.id, ...result, files }, String);
  }
  const patch = await patchOf(project, result);
  if (patch.length === 0) tell(`Run ${run.id} has changed no files.`);
  // In a pipe, every byte of a patch counts.
  else if (process.stdout.isTTY) print(patch.toString().trimEnd());
  else process.stdout.write(patch);
}

export async function apply(reference: string, options: JsonOption): Promise<void> {
  const selection = await selectEnded(reference);
  const { project, run } = selection;
  const result = await resultOf(selection);
  const files = await applyResult(project, result);
  await markApplied(project, run.id, result);
  show(options, { id: run.id, files }, () =>
    files.length === 0
      ? `There is nothing to apply: your files hold all the work of run ${run.id}.`
      : paragraphs(
          table(
            files.map(({ status, path, renamedFrom }) => [
              status,
              renamedFrom ? `${renamedFrom} → ${path}` : path,
            ]),
          ),
          `Applied run ${run.id} to ${count(files.length, 'file')} in ${project.root}. Nothing is staged or committed.`,
        ),
  );
}

export async function discard(reference: string, options: JsonOption): Promise<void> {
  const { project, run } = await selectEnded(reference);
  if (run.flags.pool) await takeResult(project, run);
  await discardResult(project, run.id);
  show(options, { id: run.id }, ({ id }) => `Discarded run ${id}. Your files are as they were.`);
}
