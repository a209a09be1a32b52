import { fork } from 'node:child_process';
import { outwaitOrphans } from '../adapters/process/errand-notes.ts';
import { type ErrandResult, type ErrandRunner, errands } from '../adapters/process/errands.ts';
import { messageOf, TransientError } from '../domain/errors.ts';
import { builtFile } from './engine-files.ts';
import type { ErrandMessage } from './errand-runner.ts';

let runner: Promise<ErrandRunner> | undefined;

async function startRunner(): Promise<ErrandRunner> {
  await outwaitOrphans();
  const child = fork(builtFile('errand-runner.js'), {
    serialization: 'advanced',
    execArgv: [],
    // A pool's worker finishes its steps after Ctrl-C.
    detached: true,
  });
  child.unref();
  child.channel?.unref();
  const waiting = new Map<number, (result?: ErrandResult) => void>();
  const onEnd = (): void => {
    child.removeAllListeners().on('error', () => {});
    runner = undefined;
    for (const settle of waiting.values()) settle();
  };
  child.on('exit', onEnd).on('error', onEnd);
  child.on('message', ({ id, result }: { id: number; result: ErrandResult }) => waiting.get(id)?.(result));

  let sent = 0;
  const send = (message: ErrandMessage): void => void child.send(message);
  return {
    expect: (errand) => send({ errand }),
    async run(errand) {
      const id = ++sent;
      const result = await new Promise<ErrandResult | undefined>((resolve) => {
        waiting.set(id, resolve);
        send({ id, errand });
      });
      waiting.delete(id);
      if (!result) throw new TransientError(`The process that ran ${errand.file} has ended.`);
      return result;
    },
  };
}

function current(): Promise<ErrandRunner> {
  runner ??= startRunner().catch((error: unknown) => {
    runner = undefined;
    throw new TransientError(`The process that runs git and gh cannot start: ${messageOf(error)}`);
  });
  return runner;
}

/** For a worker that starts: waits out the errands of dead workers, and sends its own to a runner. */
export async function takeOverErrands(): Promise<void> {
  errands.run = async (errand) => (await current()).run(errand);
  errands.expect = (errand) => void runner?.then((started) => started.expect(errand)).catch(() => {});
  await current();
}
