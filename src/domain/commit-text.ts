import { closingNothing } from './posts.ts';
import { jobName, type JobSpec } from './run-plan.ts';
import { inert, oneLine } from './text.ts';

/** Marks a commit as Locus's own, and names its job, so that another machine can tell what has landed. */
export const jobTrailer = 'Locus-Job';

export interface FileChange {
  /** git's letter: A, D, M, R or T. */
  status: string;
  path: string;
  renamedFrom?: string;
}

export function commitMessage({ id, title, issue }: JobSpec, proposed: string | undefined): string {
  const words = closingNothing(oneLine(inert(proposed ?? title)));
  const subject = issue && !proposed ? `${words} (${jobName(id)})` : words;
  return `${subject}\n\n${jobTrailer}: ${id}\n`;
}

const testFile = /(?:^|\/)(?:tests?|specs?|__tests__)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+$/i;
const testSetup =
  /(?:^|\/)(?:(?:jest|vitest|playwright|karma)\.conf\w*\.\w+|\.mocharc.*|pytest\.ini|tox\.ini|conftest\.py|(?:GNU)?[Mm]akefile)$/;

/** Changes that could make verify pass for the wrong reason. `scripts` are manifests whose scripts changed. */
export function reviewWarnings(files: FileChange[], scripts: string[], verify = ''): string[] {
  const named = new Set(verify.split(/\s+/).map((word) => word.replace(/^\.\//, '')));
  return files.flatMap(({ status, path, renamedFrom }) => {
    if (status === 'D' && testFile.test(path)) return `Deletes the test ${path}`;
    if (renamedFrom && testFile.test(renamedFrom) && !testFile.test(path))
      return `Moves the test ${renamedFrom} to ${path}`;
    const changesTesting =
      scripts.includes(path) || named.has(path) || (status !== 'A' && testSetup.test(path));
    return changesTesting ? `Changes the test scripts in ${path}` : [];
  });
}
