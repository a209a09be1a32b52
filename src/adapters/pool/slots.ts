import { EventEmitter, once } from 'node:events';

/** A job that has paused or moved says nothing, so a slot that is only kept for it lapses. */
const keepMs = 10_000;

/**
 * A job holds a slot from its claim to the end of its agent call, and again for a repair.
 * It holds none while it waits for other jobs, which could then never get one.
 */
export class Slots {
  readonly total: number;
  readonly #held = new Map<string, NodeJS.Timeout | undefined>();
  readonly #events = new EventEmitter().setMaxListeners(0);

  constructor(total: number) {
    this.total = total;
  }

  get holders(): string[] {
    return [...this.#held.keys()];
  }

  /** Waits until a slot is free, and does not take it. */
  async vacancy(signal: AbortSignal): Promise<void> {
    while (this.#held.size >= this.total) await once(this.#events, 'freed', { signal });
  }

  tryTake(job: string): boolean {
    if (!this.#held.has(job) && this.#held.size >= this.total) return false;
    clearTimeout(this.#held.get(job));
    this.#held.set(job, undefined);
    return true;
  }

  async take(job: string, signal: AbortSignal): Promise<void> {
    while (!this.tryTake(job)) await this.vacancy(signal);
  }

  /** Keeps a job's slot for its next step. */
  keep(job: string): void {
    if (!this.#held.has(job)) return;
    clearTimeout(this.#held.get(job));
    this.#held.set(job, setTimeout(() => this.release(job), keepMs).unref());
  }

  release(job: string): void {
    clearTimeout(this.#held.get(job));
    this.#held.delete(job);
    this.#events.emit('freed');
  }
}
