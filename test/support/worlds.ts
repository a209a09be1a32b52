// For jest: worlds that are closed after each test.
import { startWorld, type World, type WorldOptions } from './world.ts';

const open: World[] = [];

afterEach(async () => {
  await Promise.all(open.splice(0).map((world) => world.close()));
});

export async function openWorld(options?: WorldOptions) {
  const world = await startWorld(options);
  open.push(world);
  return world;
}

/** A promise that the test resolves, to hold an agent in mid-call. */
export function gate() {
  let release = () => {};
  const opened = new Promise<void>((resolve) => (release = resolve));
  return { opened, open: release };
}

export const numbered = (amount: number, fields: object = {}) =>
  Array.from({ length: amount }, (_, index) => ({ title: `Task ${index + 1}`, ...fields }));
