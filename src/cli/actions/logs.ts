import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { followLines } from '../../adapters/process/lines.ts';
import { findRoot } from '../../adapters/project/files.ts';
import { jobLogs, loggedRuns } from '../../adapters/project/logs.ts';
import { readSettings } from '../../adapters/project/settings.ts';
import { runFolder } from '../../adapters/run-folder.ts';
import { LocusError } from '../../domain/errors.ts';
import { parseLogEntry } from '../../domain/log.ts';
import { poolAddress } from '../../domain/pool.ts';
import { jobIdOf, pickRun } from '../../domain/run-reference.ts';
import { type JsonOption, print } from '../output.ts';
import { describeLogEntry } from '../views/log.ts';

export interface LogsOptions extends JsonOption {
  follow?: boolean;
  job?: string;
}

const followEveryMs = 200;

function printLine(run: string, job: string, line: string, { json }: LogsOptions): void {
  const entry = parseLogEntry(line);
  if (!entry) return;
  if (json) process.stdout.write(`${JSON.stringify({ run, job, ...entry })}\n`);
  else print(describeLogEntry(job, entry));
}

/** A job that has not begun has no log yet, and can be followed all the same. */
async function runsToShow(
  root: string,
  { follow }: LogsOptions,
): Promise<{ id: string; issues: number[] }[]> {
  const atWork = follow ? await (await import('../runs/find.ts')).peekRunsAtWork(root).catch(() => []) : [];
  const logged = loggedRuns(root);
  const unlogged = atWork.filter(({ id }) => !logged.some((run) => run.id === id));
  return [...unlogged, ...logged.map((run) => atWork.find(({ id }) => id === run.id) ?? run)];
}

export async function logs(reference: string | undefined, options: LogsOptions): Promise<void> {
  const root = findRoot(process.cwd());
  const only = jobIdOf(options.job ?? /^#?\d+$/.exec(reference ?? '')?.[0] ?? '');
  const hasPool = poolAddress(readSettings(root), process.env);
  const selection = hasPool ? await (await import('../runs/find.ts')).selectRun(reference) : undefined;
  const { id } = selection?.run ?? pickRun(await runsToShow(root, options), reference);
  if (selection?.run.flags.pool) {
    const onLine = (job: string, line: string): void => printLine(id, job, line, options);
    return (await import('../runs/pool-logs.ts')).readPoolLogs(selection, { ...options, only, onLine });
  }
  const known = [...jobLogs(root, id).keys()];
  if (only && !options.follow && !known.includes(only))
    throw new LocusError(`Run ${id} has no log of a job "${only}". It has: ${known.join(', ')}.`);

  const readers = new Map<string, () => Promise<boolean>>();
  for (;;) {
    // Looked at before the files are, so that the last lines of a run are not missed.
    const goesOn = options.follow && existsSync(runFolder(id));
    for (const [job, path] of jobLogs(root, id)) {
      if (only && job !== only) continue;
      const read = readers.get(job) ?? followLines(path, (line) => printLine(id, job, line, options));
      readers.set(job, read);
      await read();
    }
    if (!goesOn) return;
    await sleep(followEveryMs);
  }
}
