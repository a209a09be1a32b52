import { describeRoute } from '../../domain/agent.ts';
import { describeCost } from '../../domain/budget.ts';
import type { EventOf, RunEvent } from '../../domain/events.ts';
import type { Check } from '../../domain/job.ts';
import { describeDuration } from '../../domain/text.ts';
import { describeBudget } from './figures.ts';

const steps = {
  prepare: 'Preparing the worktree',
  agent: 'The agent is working',
  commit: 'Committing',
  queue: 'In the merge queue',
  verify: 'Verifying',
  wait: 'Waiting',
};

export function describeStep({ step, host, detail, until }: EventOf<'step'>): string {
  const time = until === undefined ? '' : ` until ${new Date(until).toLocaleString()}`;
  return `${steps[step]}${host ? ` on ${host}` : ''}${time}${detail ? `: ${detail}` : ''}`;
}

function describeCheck(check: Check): string {
  if (check.result === 'passed') return check.flaky ? 'Verify passed on its second run' : 'Verify passed';
  if (check.result === 'no-command') return 'There is no verify command';
  return check.fault.summary + (check.result === 'base-fails' ? ', and on the base too' : '');
}

/** An event in a line, unless it is only bookkeeping. */
export function describeEvent(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'run-started':
      return `Run ${event.id}: ${event.title}`;
    case 'phase':
      return `Phase: ${event.name}`;
    case 'status':
      return event.status === 'running'
        ? 'The run goes on'
        : `The run waits (${event.status}). ${event.reason ?? ''}`;
    case 'step':
      return describeStep(event);
    case 'call': {
      const { route, result, spend } = event;
      const who = describeRoute(route, result.model);
      return `${who}: ${result.end.kind} after ${describeDuration(spend.agentMs)}, cost ${describeCost(spend)}`;
    }
    case 'checkpoint':
      return `Committed ${event.commit.slice(0, 10)}`;
    case 'check':
      return describeCheck(event.check);
    case 'note':
      return event.text;
    case 'budget':
      return Object.keys(event.budget).length > 0 ? describeBudget(event.budget) : undefined;
    case 'job-reset':
      return `Starting again (${event.why})`;
    case 'job-ended':
      return event.reason ? `Ended (${event.status}): ${event.reason}` : `Done (${event.status})`;
    case 'pull-request':
      return `${event.draft ? 'Draft pull' : 'Pull'} request ${event.url}`;
    case 'run-ended':
      return `The run has ended (${event.status})`;
    default:
      return undefined;
  }
}
