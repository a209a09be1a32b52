import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { diff } from '../../adapters/git/history.ts';
import { readOutputs } from '../../adapters/git/outputs.ts';
import { redactorFor } from '../../adapters/sandbox/credentials.ts';
import { LocusError, messageOf } from '../../domain/errors.ts';
import { mapStrings } from '../../domain/json.ts';
import { workOf } from '../../domain/outputs.ts';
import { foldEvents } from '../../domain/run-view.ts';
import { keepStart } from '../../domain/text.ts';
import { type JsonOption, show } from '../output.ts';
import { checkoutOf, selectRun } from '../runs/find.ts';
import { readRun } from '../runs/history.ts';
import { renderReport } from '../views/report/report.ts';

export interface ExportOptions extends JsonOption {
  output?: string;
}

/** A browser is slow to lay out more. */
const diffLimit = 2_000_000;

export async function exportRun(reference: string | undefined, options: ExportOptions): Promise<void> {
  const selection = await selectRun(reference);
  const events = await readRun(selection.client, selection.run.execution);
  const repository = await checkoutOf(selection);
  const view = foldEvents(events);
  const hideSecrets = redactorFor(repository);
  const redact = (text: string): string => hideSecrets(text).replaceAll(`${homedir()}/`, '~/');

  // Only what has landed is known to hold none of the secrets of the shell that started the run.
  const landed = workOf(view).filter(({ job }) => job === undefined);
  const patches = [];
  for (const { lane, from, to } of landed) {
    const patch = redact(await diff(repository, from, to));
    patches.push({ lane, patch: keepStart(patch, Math.ceil(diffLimit / landed.length)) });
  }
  const data = { events, outputs: await readOutputs(repository, view) };
  const path = resolve(options.output ?? `locus-${view.id}.html`);
  const page = renderReport({ ...mapStrings(data, redact), patches });
  try {
    writeFileSync(path, page);
  } catch (error) {
    throw new LocusError(
      `The report cannot be written: ${messageOf(error)}. Name another file with --output.`,
    );
  }
  show(options, { id: view.id, path }, () => path);
}
