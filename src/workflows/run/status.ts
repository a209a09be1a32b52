import type { RunStatus } from '../../domain/events.ts';
import { noticeOf } from '../../domain/notice.ts';
import { jobName } from '../../domain/run-plan.ts';
import { act, bestEffort } from '../activities.ts';
import { attemptsOf, isStopped, jobsOf, type Run } from './state.ts';

interface Status {
  status: RunStatus;
  reason?: string;
}

/** A run says that it waits only once its work has come to rest. */
function currentStatus(run: Run): Status {
  if (isStopped(run)) return { status: 'running' };
  const attempts = attemptsOf(run);
  const delivering = run.busy > run.blocked;
  if (run.pause) {
    const atRest = attempts.every(({ parked }) => parked) && (run.pause.byUser || !delivering);
    return atRest || run.view.status !== 'running'
      ? { status: 'paused', reason: run.pause.reason }
      : { status: 'running' };
  }
  if (run.approval && !run.approval.approved) return { status: 'approval' };

  const stuck = jobsOf(run).filter(({ standing }) => standing === 'stuck');
  const working = attempts.some(({ early, stopping }) => !early || stopping);
  if (stuck.length === 0 || working || delivering) return { status: 'running' };
  const failed = stuck.filter(({ outcome }) => outcome?.status === 'failed');
  const names = (failed.length > 0 ? failed : stuck).map(({ spec }) => jobName(spec.id)).join(', ');
  return failed.length > 0
    ? { status: 'failed', reason: `${names} failed.` }
    : { status: 'paused', reason: `${names} ended with nothing to land.` };
}

/** Nothing waits for the notice. A pool gives none: its workers are not where the user sits. */
function callPerson({ start: { context }, view }: Run, { status, reason = '' }: Status): void {
  const notice = noticeOf(String(Date.now()), status, view.title, reason);
  const { desktop, command } = context.settings.notify;
  if (notice && !context.pool && (desktop || command))
    act('Give notice', bestEffort)
      .giveNotice(context, notice)
      .catch(() => {});
}

export function updateStatus(run: Run): void {
  const next = currentStatus(run);
  const changed = next.status !== run.view.status || next.reason !== run.view.reason;
  if (!changed || run.view.endedAt !== undefined) return;
  if (run.view.status === 'running' && !run.pause?.byUser) callPerson(run, next);
  run.emit({ type: 'status', ...next });
}
