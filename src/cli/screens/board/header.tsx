import { Box } from 'ink';
import { Fragment, type ReactNode } from 'react';
import { hasSucceeded, type RunView } from '../../../domain/run-view.ts';
import { describeDuration } from '../../../domain/text.ts';
import { describeSpend } from '../../views/figures.ts';
import { callsOf } from '../../views/job.ts';
import { safeLine, Span, statusColors } from '../terminal.tsx';

export function Title({ view, bold }: { view: RunView; bold?: boolean }): ReactNode {
  return (
    <Box justifyContent="space-between" gap={2}>
      <Span bold={bold} dimColor={!bold}>
        {view.id} {safeLine(view.title)}
      </Span>
      <Box flexShrink={0}>
        <Span color={statusColors[view.status]}>
          {view.status} · {describeDuration(Date.now() - view.startedAt)}
        </Span>
      </Box>
    </Box>
  );
}

export function Phases({ view: { phase, phases } }: { view: RunView }): ReactNode {
  return (
    <Span>
      {phases.map((name, index) => (
        <Fragment key={name}>
          {index > 0 && <Span dimColor> › </Span>}
          {name === phase ? <Span color="cyan">[{name}]</Span> : <Span dimColor>{name}</Span>}
        </Fragment>
      ))}
    </Span>
  );
}

export function Totals({ view: { jobs, spend, budget } }: { view: RunView }): ReactNode {
  const calls = jobs.reduce((total, job) => total + callsOf(job), 0);
  return (
    <Span>
      {jobs.filter(hasSucceeded).length}/{jobs.length} jobs done ·{' '}
      {describeSpend({ ...spend, calls }, budget)}
    </Span>
  );
}
