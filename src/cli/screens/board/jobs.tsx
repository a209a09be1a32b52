import { Box } from 'ink';
import type { ReactNode } from 'react';
import { describeCost } from '../../../domain/budget.ts';
import type { JobStatus } from '../../../domain/events.ts';
import { jobName } from '../../../domain/run-plan.ts';
import { isUnfinished, type JobView } from '../../../domain/run-view.ts';
import { count, describeDuration } from '../../../domain/text.ts';
import { jobDuration } from '../../../domain/timeline.ts';
import { callsOf, describeDoing, describeUsage, describeWorker } from '../../views/job.ts';
import { safeLine, scrollTop, Span, statusColors } from '../terminal.tsx';
import type { Seat } from './seat.ts';

const marks: Record<JobStatus, string> = {
  waiting: '○',
  running: '●',
  landed: '✓',
  answered: '✓',
  'no-changes': '!',
  stopped: '■',
  failed: '✗',
  skipped: '-',
};

/** Jobs at work first, then those that need a person, those to come, and the finished. */
export function inBoardOrder(jobs: JobView[]): JobView[] {
  const rank = (job: JobView): number =>
    [job.status === 'running', isUnfinished(job), job.status === 'waiting', true].indexOf(true);
  return jobs.toSorted((a, b) => rank(a) - rank(b));
}

interface JobProps {
  seat: Seat;
  job: JobView;
  selected: boolean;
  columns: number;
}

function Sides({ left, right }: { left: ReactNode; right: string }): ReactNode {
  return (
    <Box justifyContent="space-between" gap={2}>
      {left}
      <Box flexShrink={0}>
        <Span dimColor>{right}</Span>
      </Box>
    </Box>
  );
}

function Job({ seat: { view, live }, job, selected, columns }: JobProps): ReactNode {
  const now = job.status === 'running' ? live.find((other) => other.job === job.id) : undefined;
  const detail = job.step?.step === 'agent' ? now?.detail : undefined;
  const doing = now?.retrying ? `Waiting to try again: ${now.retrying}` : describeDoing(job, view, detail);
  const figures = [
    describeDuration(jobDuration(job, Date.now())).padStart(7),
    count(callsOf(job), 'call').padEnd(7),
    // A call's cost is known only when it ends.
    (job.spend.calls > 0 ? describeCost(job.spend) : '–').padStart(5),
  ];
  const worker = safeLine(describeWorker(job, detail?.model), columns / 3);
  const usage = describeUsage(job, view, Math.max(1, Math.floor(columns / 25) - 2), detail);
  const title = (
    <Span bold={selected}>
      {selected ? '›' : ' '} <Span color={statusColors[job.status]}>{marks[job.status]}</Span>{' '}
      {jobName(job.id)} {safeLine(job.title)}
    </Span>
  );
  return (
    <>
      <Sides left={title} right={[worker, ...(job.attempts > 0 ? figures : [])].join('  ')} />
      <Sides
        left={<Span dimColor={job.status !== 'running'}>{`    ${safeLine(doing)}`}</Span>}
        right={safeLine(usage, columns * 0.6)}
      />
    </>
  );
}

interface Props {
  seat: Seat;
  jobs: JobView[];
  cursor: number;
  columns: number;
  height: number;
}

/** As many jobs as there is room for, around the selected one. */
export function Jobs({ seat, jobs, cursor, columns, height }: Props): ReactNode {
  const room = jobs.length * 2 <= height ? jobs.length : Math.max(1, Math.floor((height - 1) / 2));
  const top = scrollTop(cursor, jobs.length, room);
  return (
    <>
      {jobs.slice(top, top + room).map((job, row) => (
        <Job key={job.id} seat={seat} job={job} selected={top + row === cursor} columns={columns} />
      ))}
      {room < jobs.length && <Span dimColor>{`  ${top + 1}–${top + room} of ${jobs.length} jobs`}</Span>}
    </>
  );
}
