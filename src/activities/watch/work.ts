import { readAutoLabel } from '../../adapters/github/auto-label.ts';
import { postComment } from '../../adapters/github/comments.ts';
import { shortHash } from '../../adapters/hash.ts';
import { fetchBranches } from '../../adapters/sources/branches.ts';
import { whoWrites, whyNotIterate } from '../../adapters/sources/feedback.ts';
import { readIssueWork } from '../../adapters/sources/issues.ts';
import { githubFor } from '../../adapters/sources/repository.ts';
import { newRunId } from '../../adapters/sources/snapshot.ts';
import { claimsOf } from '../../domain/claims.ts';
import { statusOf } from '../../domain/labels.ts';
import type { PullRequestDetail } from '../../domain/pull-request.ts';
import { openFeedback } from '../../domain/review/feedback.ts';
import { pullRequestRun } from '../../domain/review/runs.ts';
import { count } from '../../domain/text.ts';
import { allowance, callsToday, isAtWork, type WatchRun, watchRunPrefix } from '../../domain/watch/bounds.ts';
import type { ListedRun } from '../run-list.ts';
import { type RunInput, startRunAs, withClaims } from '../run-start.ts';
import { listRunsFor, type Look, type Runs } from './look.ts';

/** What became of an item. With `waits`, it is looked at again when a run has moved on. */
export interface Verdict {
  note?: string;
  waits?: boolean;
  started?: boolean;
}

type Work = Omit<RunInput, 'context' | 'flags'>;
const inLine: Verdict = { note: 'It waits for other runs.', waits: true };

/** Starts an ordinary run, with a budget of its own. `plan` is asked under the lock, and may say why not. */
async function start(
  look: Look,
  [workflow, name]: [string, string],
  calls: number,
  plan: (open: ListedRun[]) => Promise<Work | string>,
): Promise<Verdict> {
  const { context: watched, flags: given } = look.watch;
  const { budget, memory } = watched.settings;
  // A capture is a call that no budget counts, and it writes to the user's checkout.
  const settings = {
    ...watched.settings,
    budget: { ...budget, calls },
    memory: { ...memory, capture: false },
  };
  const context = { ...watched, id: newRunId(), settings };
  const flags = { ...given, budget: { ...given.budget, calls } };
  let note = `Run ${context.id} has it.`;
  const runs = await withClaims(look.client, context.project, async (open) => {
    const work = await plan(open);
    if (typeof work !== 'string')
      return [await startRunAs(look, workflow, name, { ...work, context, flags })];
    note = work;
    return [];
  });
  return { note, waits: true, started: runs.length > 0 };
}

async function sayOnce(look: Look, number: number, key: string, note: string): Promise<string> {
  const isSaid = look.watch.seen.some((seen) => seen.number === number && seen.note === note);
  if (!isSaid) await postComment(githubFor(look.project), { number, key, body: note, retried: true });
  return note;
}

async function atDailyBound(
  look: Look,
  runs: WatchRun[],
  number: number,
  name: string,
): Promise<Verdict | undefined> {
  const { maxCallsPerDay } = look.watch.context.settings.watch;
  if (callsToday(runs, Date.now()) < maxCallsPerDay) return undefined;
  const note = `\`locus watch\` has made its ${count(maxCallsPerDay, 'agent call')} for 24 hours (\`watch.maxCallsPerDay\`), so this has to wait.`;
  return { note: await sayOnce(look, number, name, note), waits: true };
}

export async function tendPullRequest(
  look: Look,
  { open, recent }: Runs,
  pullRequest: PullRequestDetail,
): Promise<Verdict> {
  if (whyNotIterate(pullRequest)) return {};
  const { number, headCommit } = pullRequest;
  const { settings } = look.watch.context;
  const working = whoWrites(pullRequest, open.filter(isAtWork));
  if (working) return { note: working, waits: true };

  // A check or a conflict gets one try on each head, and a comment one try.
  const { points, failing, conflicting } = openFeedback(pullRequest);
  const repairs =
    watchRunPrefix(number) + shortHash([headCommit, failing.map((check) => check.name), conflicting], 8);
  const name = `${repairs}-${shortHash(
    points.map(({ id }) => id),
    8,
  )}`;
  const own = await listRunsFor(look, number);
  const tried = own.find((run) => (points.length > 0 ? run.name === name : run.name.startsWith(repairs)));
  if (tried && !tried.open)
    return { note: `Run ${tried.id} did not mend it. Try \`locus iterate ${number}\`.` };

  const rounds = own.length;
  if (rounds >= settings.watch.maxRounds) {
    const note = `\`locus watch\` has stopped here after ${count(rounds, 'round')} (\`watch.maxRounds\`). Go on with \`locus iterate ${number}\`.`;
    return { note: await sayOnce(look, number, `watch-rounds-${rounds}`, note) };
  }
  const calls = allowance(recent, settings, Date.now());
  if (calls === 0) return (await atDailyBound(look, recent, number, name)) ?? inLine;
  return start(
    look,
    ['runIterations', name],
    calls,
    async (now) => whoWrites(pullRequest, now) ?? pullRequestRun('iterate', [pullRequest]),
  );
}

export async function tendIssue(look: Look, { recent }: Runs, number: number): Promise<Verdict> {
  const { project, watch } = look;
  const own = await listRunsFor(look, number);
  const begun = own.find(({ open }) => open);
  if (begun) return { note: `Run ${begun.id} has it.`, waits: true };
  const calls = allowance(recent, watch.context.settings, Date.now());
  if (calls === 0 && recent.some(isAtWork)) return inLine;

  const { at, labels } = await readAutoLabel(githubFor(project), number);
  const name = watchRunPrefix(number) + shortHash(at, 8);
  const isDelivered = statusOf(labels) === 'in-review' || statusOf(labels) === 'done';
  if (isDelivered || own.some((run) => run.name === name)) return {};
  if (calls === 0) return (await atDailyBound(look, recent, number, name)) ?? inLine;

  const reading = await readIssueWork(project, [number], fetchBranches(project));
  // Asked again, so that no edit can slip in between the question and the text.
  await readAutoLabel(githubFor(project), number);
  return start(look, ['runIssues', name], calls, async (open) => {
    const { skipped, ...work } = await reading(claimsOf(open));
    return skipped[0] ?? { ...work, kind: 'issues' };
  });
}
