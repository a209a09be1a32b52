import type { RunStatus } from '../../domain/events.ts';
import { jobName } from '../../domain/run-plan.ts';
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

export function updateStatus(run: Run): void {
  const next = currentStatus(run);
  const changed = next.status !== run.view.status || next.reason !== run.view.reason;
  if (changed && run.view.endedAt === undefined) run.emit({ type: 'status', ...next });
}
