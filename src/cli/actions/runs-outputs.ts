import { readOutputs } from '../../adapters/git/outputs.ts';
import { LocusError, UsageError } from '../../domain/errors.ts';
import type { Output } from '../../domain/outputs.ts';
import { jobIdOf } from '../../domain/run-reference.ts';
import { type JsonOption, show } from '../output.ts';
import { checkoutOf, selectRun } from '../runs/find.ts';
import { readView } from '../runs/follow.ts';
import { openOutput } from '../runs/outputs.ts';
import { listOutputs, noOutputs } from '../views/outputs.ts';

export interface OutputsOptions extends JsonOption {
  open?: string | true;
}

function pickOutput(outputs: Output[], path: string | true): Output {
  const output =
    path === true ? outputs.length === 1 && outputs[0] : outputs.find((one) => one.path === path);
  if (output) return output;
  if (outputs.length === 0) throw new LocusError(noOutputs);
  throw new UsageError(`Name one of these files after --open:\n${listOutputs(outputs.slice(0, 20))}`);
}

export async function outputs(reference: string | undefined, options: OutputsOptions): Promise<void> {
  const selection = await selectRun(reference);
  const view = await readView(selection);
  const repository = await checkoutOf(selection);
  const files = await readOutputs(repository, view);
  if (options.open === undefined) return show(options, { outputs: files }, () => listOutputs(files));
  // Several lanes of a run may have changed one file. The issue that named the run says which is meant.
  const job = view.jobs.find(({ id }) => id === jobIdOf(reference ?? ''));
  const meant = files.filter(({ lane }) => !job || lane === job.lane);
  show(options, await openOutput(repository, pickOutput(meant, options.open)), ({ message }) => message);
}
