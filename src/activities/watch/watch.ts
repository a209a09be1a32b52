import { setTimeout as sleep } from 'node:timers/promises';
import { survey } from '../../adapters/github/survey.ts';
import { readDetails } from '../../adapters/sources/pull-requests.ts';
import { githubFor } from '../../adapters/sources/repository.ts';
import { LocusError, TransientError } from '../../domain/errors.ts';
import { newsIn, type Seen, type Survey, type Watch } from '../../domain/watch/state.ts';
import { activity } from '../activity.ts';
import { circumstancesOf, openLook, readRuns } from './look.ts';
import { stopUnwanted, tidyMerged } from './tidy.ts';
import { tendIssue, tendPullRequest, type Verdict } from './work.ts';

/** Polls until there is news. The loop is here and not in the workflow, so that an idle poll writes no history. */
export const awaitNews = activity(async ({ signal }, watch: Watch, atOnce: boolean): Promise<Survey> => {
  const { seen, context } = watch;
  const waiting = seen.some(({ circumstances }) => circumstances);
  for (let rested = atOnce; ; rested = false) {
    if (!rested) await sleep(context.settings.watch.intervalSeconds * 1000, undefined, { signal });
    const look = openLook(watch);
    const found = await survey(githubFor(look.project));
    const runs = waiting ? await readRuns(look.client, context.project) : undefined;
    const { due, gone } = newsIn(found, seen, runs && circumstancesOf(runs, found));
    if (due.length + gone.length > 0) return found;
  }
});

/** A fault of one item, such as an open dependency, holds up no other. */
function explain(error: unknown): Verdict {
  if (!(error instanceof LocusError) || error instanceof TransientError) throw error;
  return { note: error.message, waits: true };
}

/** It is safe to repeat: what it has started shows in the list of runs, and what it has said in its markers. */
export const actOnNews = activity(async ({ signal }, watch: Watch, found: Survey): Promise<Seen[]> => {
  const look = openLook(watch);
  let runs = await readRuns(look.client, watch.context.project);
  const circumstances = circumstancesOf(runs, found);
  const { due, gone } = newsIn(found, watch.seen, circumstances);
  const pullRequestsIn = (items: Survey['items']): number[] =>
    items.flatMap(({ number, kind, abandoned }) => (kind === 'pull-request' && !abandoned ? number : []));
  await stopUnwanted(look, runs, found);
  await tidyMerged(look, pullRequestsIn(gone)).catch(explain);

  const numbers = pullRequestsIn(due);
  const pullRequests = numbers.length > 0 ? (await readDetails(look.project, numbers)).pullRequests : [];
  const tend = async ({ number, kind }: Survey['items'][number]): Promise<Verdict> => {
    if (kind === 'issue') return tendIssue(look, runs, number);
    const pullRequest = pullRequests.find((one) => one.number === number);
    return pullRequest ? tendPullRequest(look, runs, pullRequest) : { note: 'Its issue is closed.' };
  };
  const seen = new Map(watch.seen.filter((one) => !gone.includes(one)).map((one) => [one.number, one]));
  for (const item of due) {
    signal.throwIfAborted();
    const { note, waits, started } = await tend(item).catch(explain);
    if (started) runs = await readRuns(look.client, watch.context.project);
    const { number, kind, stamp } = item;
    seen.set(number, { number, kind, stamp, note, circumstances: waits ? circumstances : undefined });
  }
  return [...seen.values()];
});
