import { CancellationScope, makeContinueAsNewFunc, upsertMemo, workflowInfo } from '@temporalio/workflow';
import { noticeOf } from '../domain/notice.ts';
import { type Seen, type Watch, watchSchema, type WatchStatus } from '../domain/watch/state.ts';
import { act, bestEffort, causeOf } from './activities.ts';
import { acceptInput, handDown } from './messages.ts';

async function lookOnce(watch: Watch): Promise<Seen[]> {
  const isFirst = !workflowInfo().continuedFromExecutionRunId;
  const found = await act('Wait for news').awaitNews(watch, isFirst);
  return act('Act on the news').actOnNews(watch, found);
}

/** Looks after a repository. Each piece of news gets an execution of its own, so no history grows. */
export async function watchRepository(input: unknown): Promise<void> {
  const watch = acceptInput(watchSchema, input, ({ workflowId }) => workflowId === workflowInfo().workflowId);
  const status: WatchStatus = { since: watch.since, seen: watch.seen };
  let fault: string | undefined;
  try {
    status.seen = await lookOnce(watch);
  } catch (error) {
    fault = causeOf(error);
  }
  const stopped = CancellationScope.current().consideredCancelled;
  if (!stopped && fault === undefined)
    return makeContinueAsNewFunc({ memo: { status } })(handDown({ ...watch, ...status }));

  const ended = stopped ? 'It was stopped.' : (fault ?? '');
  const notice = noticeOf('end', stopped ? 'stopped' : 'failed', 'its watch has ended', ended);
  upsertMemo({ status: { ...status, ended } });
  await CancellationScope.nonCancellable(() =>
    act('Tidy up', bestEffort).closeRun(watch.context, [], false, notice),
  );
}
