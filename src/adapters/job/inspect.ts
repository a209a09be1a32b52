import { reviewWarnings } from '../../domain/commit-text.ts';
import type { Fault } from '../../domain/job.ts';
import { linesOfSecret } from '../../domain/secrets.ts';
import { changedFiles, diff, filesHolding, readFileAt } from '../git/history.ts';
import { userSecrets } from '../sandbox/credentials.ts';
import type { Workplace } from './workplace.ts';

/** Finds a secret of the user's that a change adds. A value that the base already holds is none. */
export async function findSecret(
  { repository, confinement }: Workplace,
  base: string,
  tree: string,
): Promise<Fault | undefined> {
  // A patch and a search go by lines, so a value of several, such as a private key, is looked for by each.
  const secrets = userSecrets(confinement).flatMap(({ name, value }) =>
    linesOfSecret(value).map((line) => ({ name, value: line })),
  );
  if (secrets.length === 0) return undefined;
  const patch = await diff(repository, base, tree, '--text', '--unified=0');
  for (const { name, value } of secrets.filter((secret) => patch.includes(secret.value))) {
    const [before, after] = await Promise.all([
      filesHolding(repository, base, value),
      filesHolding(repository, tree, value),
    ]);
    if (before.length > 0) continue;
    const output = `The value is in: ${after.join(', ') || 'the name of a file'}`;
    return { kind: 'secret', summary: `The change holds the value of ${name}, so it is not pushed`, output };
  }
  return undefined;
}

function testScripts(manifest: string): string {
  return (
    manifest.match(/"(?:pre|post)?(?:test|lint|check|verify)[^"]*"\s*:\s*"(?:[^"\\]|\\.)*"/g)?.join('') ?? ''
  );
}

export async function findWarnings(
  { repository, run }: Workplace,
  base: string,
  tree: string,
): Promise<string[]> {
  const files = await changedFiles(repository, base, tree);
  const scripts: string[] = [];
  for (const { path } of files.filter(
    (file) => file.status === 'M' && /(?:^|\/)package\.json$/.test(file.path),
  )) {
    const [before, after] = await Promise.all([
      readFileAt(repository, base, path),
      readFileAt(repository, tree, path),
    ]);
    if (testScripts(before) !== testScripts(after)) scripts.push(path);
  }
  return reviewWarnings(files, scripts, run.settings.commands.verify).slice(0, 100);
}
