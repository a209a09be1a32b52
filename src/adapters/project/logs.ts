import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { namesIn } from './files.ts';

export function logFolder(root: string, runId = ''): string {
  return join(root, '.locus', 'logs', runId);
}

export function jobLog(root: string, runId: string, jobId: string): string {
  return join(logFolder(root, runId), `${jobId}.jsonl`);
}

/** The logs of a run's jobs, by job. */
export function jobLogs(root: string, runId: string): Map<string, string> {
  const folder = logFolder(root, runId);
  const names = namesIn(folder).filter((name) => name.endsWith('.jsonl'));
  names.sort(new Intl.Collator('en', { numeric: true }).compare);
  return new Map(names.map((name) => [basename(name, '.jsonl'), join(folder, name)]));
}

/** The runs that have logs in a checkout, the one that began a job last first. */
export function loggedRuns(root: string): { id: string; issues: number[]; changedAt: number }[] {
  const folder = logFolder(root);
  return (existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [])
    .filter((entry) => entry.isDirectory())
    .map(({ name: id }) => ({
      id,
      issues: [...jobLogs(root, id).keys()].map(Number).filter(Number.isInteger),
      changedAt: statSync(join(folder, id)).mtimeMs,
    }))
    .toSorted((a, b) => b.changedAt - a.changedAt);
}
