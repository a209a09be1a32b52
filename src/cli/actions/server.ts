import { locusHome } from '../../adapters/home.ts';
import { isAlive, type KnownProcess } from '../../adapters/process/identity.ts';
import { engineFile } from '../../worker/engine-files.ts';
import { runningEngine, stopEngine } from '../../worker/engine.ts';
import { loopback } from '../../worker/port.ts';
import { type JsonOption, print, show } from '../output.ts';

export function status(options: JsonOption): void {
  const engine = runningEngine();
  const pidOf = (known: KnownProcess | undefined): number | undefined =>
    isAlive(known) ? known.pid : undefined;
  const data = {
    running: engine !== undefined,
    address: engine && `${loopback}:${engine.port}`,
    pids: {
      supervisor: pidOf(engine?.supervisor),
      server: pidOf(engine?.server),
      worker: pidOf(engine?.worker),
    },
    home: locusHome(),
    log: engineFile('log'),
  };
  show(options, data, ({ running, address, pids, home, log }) => {
    const processes = Object.entries(pids).map(([role, pid]) => `${role} ${pid ?? 'restarting'}`);
    const state = running
      ? `The engine runs at ${address} (${processes.join(', ')}).`
      : 'The engine is stopped. The next command that needs it starts it.';
    return `${state}\nHome: ${home}\nLog:  ${log}`;
  });
}

export async function stop(): Promise<void> {
  const stopped = await stopEngine();
  print(
    stopped
      ? 'The engine is stopped. An agent at work finishes its call, and its run goes on with the next command.'
      : 'The engine was not running.',
  );
}
