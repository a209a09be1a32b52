import { TransientError } from '../../domain/errors.ts';
import { describeDuration } from '../../domain/text.ts';

interface Reply {
  headers: Record<string, string | undefined>;
}

/** GitHub asks for at least a minute when it names no time. */
const defaultPauseMs = 60_000;

// One pause for the whole process: requests that go on during a limit can get an account banned.
const pausedUntil = new Map<string, number>();

function paused(host: string, ms: number): TransientError {
  return new TransientError(
    `${host} is limiting requests. Try again in ${describeDuration(Math.max(ms, 1000))}.`,
    ms,
  );
}

export function pauseLeftMs(host: string): number {
  return Math.max(0, (pausedUntil.get(host) ?? 0) - Date.now());
}

export function assertNotPaused(host: string): void {
  const ms = pauseLeftMs(host);
  if (ms > 0) throw paused(host, ms);
}

function requestedPauseMs({ headers }: Reply): number {
  if (Number(headers['retry-after']) >= 0) return Number(headers['retry-after']) * 1000;
  if (headers['x-ratelimit-remaining'] !== '0') return defaultPauseMs;
  // By GitHub's clock, which this machine's may not agree with.
  const ms = Number(headers['x-ratelimit-reset']) * 1000 - Date.parse(headers.date ?? '');
  return ms > 0 ? ms : defaultPauseMs;
}

/** Starts the pause that a reply asks for, and gives the error to throw. */
export function pause(host: string, reply: Reply): TransientError {
  const ms = requestedPauseMs(reply);
  pausedUntil.set(host, Math.max(pausedUntil.get(host) ?? 0, Date.now() + ms));
  return paused(host, ms);
}

export function speaksOfLimit(message: string): boolean {
  return /rate limit|abuse detection|submitted too quickly/i.test(message);
}
