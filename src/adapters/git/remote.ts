import { LocusError, TransientError } from '../../domain/errors.ts';
import { withLock } from '../lock.ts';
import { type Checkout, describeFailure, git, type GitResult, tryGit } from './git.ts';

/** Fetches go to refs of Locus's own, so the user's remote-tracking branches stay where they left them. */
const mirror = 'refs/locus/remote/';
export const timeoutMs = 20 * 60_000;

const networkFault =
  /could not resolve host|temporary failure|timed out|connection (?:refused|reset|closed)|network is (?:unreachable|down)|no route to host|failed to connect|early EOF|returned error: (?:5\d\d|429)|HTTP 5\d\d/i;

export function remoteError(checkout: Checkout, result: GitResult, what: string, fix: string): Error {
  const cause = describeFailure(checkout, { ...result, stderr: `${result.stderr} ${result.stdout}` });
  const transient = result.timedOut || networkFault.test(cause);
  return transient ? new TransientError(`${what}: ${cause}`) : new LocusError(`${what}: ${cause} ${fix}`);
}

/**
 * Fetches refs, such as `HEAD` or `refs/heads/locus/*`, in one connection, and returns their commits by name.
 * Where a ref that is no pattern does not exist, the result is empty.
 */
export function fetchRefs(checkout: Checkout, remote: string, refs: string[]): Promise<Map<string, string>> {
  const flags = [
    '--quiet',
    '--prune',
    '--no-tags',
    '--no-write-fetch-head',
    '--no-recurse-submodules',
    '--refmap=',
  ];
  const local = refs.map((ref) => mirror + ref);
  const refspecs = refs.map((ref) => `+${ref}:${mirror}${ref}`);
  return withLock(checkout.gitDir, async () => {
    const result = await tryGit(checkout, ['fetch', ...flags, '--', remote, ...refspecs], { timeoutMs });
    if (result.stderr.includes("couldn't find remote ref")) return new Map();
    if (!result.ok)
      throw remoteError(checkout, result, 'git cannot fetch', 'Check that `git fetch` works here.');
    return readRefs(
      checkout,
      local.map((ref) => ref.replace(/\*$/, '')),
      mirror,
    );
  });
}

/** The commits of the refs that match, by name without `prefix`. */
export async function readRefs(
  checkout: Checkout,
  patterns: string[],
  prefix: string,
): Promise<Map<string, string>> {
  const listing = await git(checkout, ['for-each-ref', '--format=%(refname) %(objectname)', ...patterns]);
  const rows = listing.split('\n').filter(Boolean);
  return new Map(rows.map((row) => row.slice(prefix.length).split(' ') as [string, string]));
}

export interface Push {
  branch: string;
  head: string;
  /** The one commit that may be overwritten. */
  replaces?: string;
}

/** Returns `head` once the branch holds it, or else the branch's tip, which someone else has pushed. */
export async function pushBranch(
  checkout: Checkout,
  remote: string,
  { branch, head, replaces }: Push,
): Promise<string> {
  const ref = `refs/heads/${branch}`;
  const lease = replaces ? [`--force-with-lease=${ref}:${replaces}`] : [];
  const flags = ['--porcelain', '--no-follow-tags', '--recurse-submodules=no', ...lease];
  const result = await tryGit(checkout, ['push', ...flags, '--', remote, `${head}:${ref}`], { timeoutMs });
  if (result.ok) return head;

  if (/\[rejected\] \((?:fetch first|non-fast-forward|stale info)\)/.test(result.stdout)) {
    const tip = (await fetchRefs(checkout, remote, [ref])).get(ref);
    if (!tip) return pushBranch(checkout, remote, { branch, head });
    return (await tryGit(checkout, ['merge-base', '--is-ancestor', head, tip])).ok ? head : tip;
  }
  const fix = /`workflows?` (?:scope|permission)/.test(result.stdout + result.stderr)
    ? 'Grant the `workflow` scope with `gh auth refresh --scopes workflow`.'
    : 'Check that you may push there.';
  throw remoteError(checkout, result, `The push to ${branch} was refused, and its commit is kept`, fix);
}

/** Uploads what Git LFS's own pre-push hook would, since no hook runs outside the sandbox. */
export async function pushLargeFiles(checkout: Checkout, remote: string, head: string): Promise<void> {
  const result = await tryGit(checkout, ['lfs', 'push', remote, head], { timeoutMs });
  if (!result.ok) throw remoteError(checkout, result, 'Git LFS cannot upload', 'Check `git lfs push` here.');
}
