import { setTimeout as sleep } from 'node:timers/promises';
import { readRow } from '../../activities/run-list.ts';
import { projectKey } from '../../adapters/sources/snapshot.ts';
import { LocusError } from '../../domain/errors.ts';
import type { RunEvent } from '../../domain/events.ts';
import type { LogEntry } from '../../domain/log.ts';
import { logPiecesSchema } from '../../domain/pool.ts';
import { askHost } from '../../worker/pool/ask.ts';
import { tell } from '../output.ts';
import type { Selection } from './find.ts';
import { readRun } from './history.ts';

interface Reader {
  /** The one job to read. Empty for all. */
  only: string;
  follow?: boolean;
  onLine: (job: string, line: string) => void;
}

/** How many bytes of each job's log have been read from a worker. */
type Offsets = Record<string, number>;

const followEveryMs = 2000;

/** Says whether the worker answered. */
async function readFrom(
  { client, project, run }: Selection,
  host: string,
  offsets: Offsets,
  reader: Reader,
): Promise<boolean> {
  for (;;) {
    const answer = await askHost(client, host, { project: projectKey(project), run: run.id, offsets });
    const { data: pieces } = logPiecesSchema.safeParse(answer);
    if (!pieces?.length) return pieces !== undefined;
    for (const { job, text, next } of pieces) {
      for (const line of text.split('\n')) reader.onLine(job, line);
      offsets[job] = next;
    }
  }
}

/** The history keeps a sample of each call that has ended. */
function readSamples(events: RunEvent[], host: string, { only, onLine }: Reader): void {
  const hosts = new Map<string, string | undefined>();
  for (const event of events) {
    if (event.type === 'step' && event.host) hosts.set(event.job, event.host);
    if (event.type !== 'call' || hosts.get(event.job) !== host || (only && event.job !== only)) continue;
    for (const sample of event.result.digest)
      onLine(
        event.job,
        JSON.stringify({ type: 'agent', at: event.at, call: '', event: sample } satisfies LogEntry),
      );
  }
}

/** Reads a pooled run's logs from the workers that hold them. */
export async function readPoolLogs(selection: Selection, reader: Reader): Promise<void> {
  const { client, run } = selection;
  const hosts = new Map<string, Offsets>();
  const silent = new Set<string>();
  for (; ; await sleep(followEveryMs)) {
    // Looked at before the logs are, so that the last lines of a run are not missed.
    const goesOn = reader.follow && (await readRow(client, run.execution)).open;
    const events = await readRun(client, run.execution);
    for (const event of events) {
      if (event.type === 'step' && event.host && (!reader.only || event.job === reader.only))
        hosts.set(event.host, { [event.job]: 0, ...hosts.get(event.host) });
    }
    if (reader.only && hosts.size === 0 && !goesOn)
      throw new LocusError(`Run ${run.id} has no log of a job "${reader.only}".`);
    for (const [host, offsets] of hosts) {
      if (silent.has(host) || (await readFrom(selection, host, offsets, reader))) continue;
      silent.add(host);
      tell(`The worker ${host} does not answer, so only a sample of its logs is shown.`);
      if (Object.values(offsets).every((offset) => offset === 0)) readSamples(events, host, reader);
    }
    if (!goesOn) return;
  }
}
