import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { type Claim, claimSchema } from '../../domain/pool.ts';
import { formatVersion, parseStored } from '../../domain/stored-format.ts';
import { homeFolder } from '../home.ts';
import { namesIn } from '../project/files.ts';
import { runFolder } from '../run-folder.ts';

export function saveClaim(runId: string, jobId: string, claim: Claim): void {
  const folder = homeFolder('private', 'runs', runId, 'jobs', jobId);
  writeFileAtomic.sync(join(folder, 'claim'), JSON.stringify({ formatVersion, ...claimSchema.parse(claim) }));
}

/** The jobs of a run that this worker has taken, by id. */
export function readClaims(runId: string): Map<string, Claim> {
  const jobs = runFolder(runId, 'jobs');
  const claims = namesIn(jobs).flatMap((job) => {
    const path = join(jobs, job, 'claim');
    return existsSync(path)
      ? [[job, claimSchema.parse(parseStored(path, readFileSync(path, 'utf8')))] as const]
      : [];
  });
  return new Map(claims);
}
