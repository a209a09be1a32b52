import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export const loopback = '127.0.0.1';

/** Temporal's client takes ten seconds to find that a port is closed. This takes a millisecond. */
export function isListening(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(port, loopback);
    socket.once('error', () => resolve(false));
    socket.once('connect', () => {
      socket.destroy();
      resolve(true);
    });
  });
}

/** Polls until the condition holds, and says whether it did in time. Tries are counted, so a sleep uses up none. */
export async function eventually(holds: () => boolean | Promise<boolean>, seconds: number): Promise<boolean> {
  for (let tries = seconds * 100; tries > 0; tries--) {
    if (await holds()) return true;
    await sleep(10);
  }
  return false;
}
