// Ink's layout engine. Its own entry awaits at the top level, which precompiled code cannot, so Ink gets this one.
import { loadYoga } from 'yoga-layout/load';

const yoga = {};
export default yoga;

/** Awaited before the first render. */
export const layoutReady: Promise<unknown> = loadYoga().then((loaded) => Object.assign(yoga, loaded));
