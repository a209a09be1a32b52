import type { RunStatus } from './events.ts';
import { inert, oneLine } from './text.ts';

export interface Notice {
  /** Unique within its run, so that a notice is given once. */
  id: string;
  status: RunStatus;
  title: string;
  text: string;
}

const headlines: Partial<Record<RunStatus, string>> = {
  done: 'Locus is done',
  failed: 'Locus failed',
  paused: 'Locus needs you',
  approval: 'Locus needs your approval',
};

/** There is none for a run that goes on, or that a person has stopped. */
export function noticeOf(id: string, status: RunStatus, subject: string, text: string): Notice | undefined {
  const headline = headlines[status];
  if (!headline) return undefined;
  return {
    id,
    status,
    title: oneLine(inert(`${headline}: ${subject}`), 120),
    text: oneLine(inert(text), 500),
  };
}
