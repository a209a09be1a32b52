// Stand-ins for `claude` and `codex`: real processes that speak the real protocols, and follow a script.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import {
  closeSync,
  constants,
  copyFileSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { Socket } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { type Failure, protocols, type Totals } from './scripted-agent-protocols.ts';

export type Reply =
  | void
  | string
  | {
      text?: string;
      structured?: unknown;
      denials?: string[];
      /** What this call adds to its session's totals. Default: 1,000 tokens in, 100 out, and a cent. */
      usage?: Partial<Totals>;
      fail?: Failure | 'crash';
      /** In epoch milliseconds, with `fail: 'limit'`. Codex tells it only to the minute. */
      resetsAt?: number;
      /** It never exits: with no answer, or after giving one. */
      hang?: 'silent' | 'after-result';
    };

export type ScriptedCall = ReturnType<typeof openCall>['call'];
export type Script = (call: ScriptedCall) => Reply | Promise<Reply>;

const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
const openPipe = (path: string, flags: number) => openSync(path, flags | constants.O_NONBLOCK);

/** Resolves when the pipe has no writer left. */
async function writerGone(path: string) {
  const fd = openPipe(path, constants.O_RDONLY);
  try {
    readSync(fd, Buffer.alloc(1));
    closeSync(fd);
  } catch {
    // EAGAIN: the writer is still there.
    await once(new Socket({ fd, writable: false }).resume(), 'close');
  }
}

function openCall(path: string, pid: number) {
  const list = (suffix: string) => readFileSync(`${path}.${suffix}`, 'utf8').split('\0').slice(0, -1);
  const [provider, cwd, ...args] = list('args');
  const protocol = protocols[provider as keyof typeof protocols];
  const request = protocol.request(args, readFileSync(`${path}.stdin`, 'utf8'));

  const orders = new Socket({ fd: openPipe(`${path}.orders`, constants.O_RDWR), readable: false });
  const order = (line: string) => {
    if (!orders.destroyed) orders.write(`${line}\n`);
  };
  const print = (events: object[]) => events.forEach((event) => order(`print ${JSON.stringify(event)}`));

  const call = {
    ...request,
    provider,
    cwd,
    args,
    pid,
    env: Object.fromEntries(list('env').map((pair) => pair.split(/=(.*)/s, 2))) as Record<string, string>,
    session: request.resumedSession ?? randomUUID(),
    startedAt: Date.now(),
    endedAt: undefined as number | undefined,
    /** Resolves when the process has ended, by itself or not. */
    ended: writerGone(`${path}.alive`).then(() => {
      call.endedAt = Date.now();
      orders.destroy();
    }),
    say: (text: string) => print(protocol.say(text)),
    /** Only reports a tool call. Nothing runs. */
    tool: (name: string, detail: string, output = '', ok = true) =>
      print(protocol.tool(name, detail, output, ok)),
    subagent: (description: string) => print(protocol.subagent(description)),
    /** Runs shell code in the stand-in's own process, in order with what it prints. */
    shell: (code: string) => order(`run ${code.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')}`),
    /** Writes a file in the agent's folder at once, unless the agent has ended. */
    write(name: string, content: string | Buffer) {
      if (call.endedAt) return;
      const file = resolve(cwd, name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
      call.tool('Write', file);
    },
  };
  return { call, protocol, print };
}

export async function startScriptedAgent(folder: string) {
  const binFolder = join(folder, 'bin');
  const inboxPath = join(folder, 'inbox');
  mkdirSync(binFolder, { recursive: true });
  mkdirSync(join(folder, 'calls'));
  for (const name of Object.keys(protocols)) {
    copyFileSync(fileURLToPath(new URL('scripted-agent.sh', import.meta.url)), join(binFolder, name));
  }
  execFileSync('mkfifo', [inboxPath]);

  const calls: ScriptedCall[] = [];
  const sessions = new Map<string, Totals>();
  const arrivals = new EventEmitter().setMaxListeners(0);
  let script: Script = () => 'Done.';

  async function serve(name: string) {
    const { call, protocol, print } = openCall(join(folder, 'calls', name), Number.parseInt(name));
    const crash = (message: string) => call.shell(`echo ${quoted(message)} >&2; exit 1`);
    if (call.resumedSession && !sessions.has(call.session))
      return crash(protocol.unknownSession(call.session));

    const totals = sessions.get(call.session) ?? { inputTokens: 0, outputTokens: 0, costUsd: 0 };
    sessions.set(call.session, totals);
    print(protocol.start(call.session, call.model));
    calls.push(call);
    arrivals.emit('call');

    let reply: Reply;
    try {
      reply = await script(call);
    } catch (error) {
      return crash(`The agent's script threw: ${(error as Error).stack}`);
    }
    const {
      text = 'Done.',
      usage,
      fail,
      resetsAt,
      hang,
      ...rest
    } = typeof reply === 'string' ? { text: reply } : { ...reply };
    if (hang === 'silent' || call.endedAt) return;
    if (fail === 'crash') return crash('The agent crashed.');
    if (!fail) {
      totals.inputTokens += usage?.inputTokens ?? 1000;
      totals.outputTokens += usage?.outputTokens ?? 100;
      totals.costUsd += usage?.costUsd ?? 0.01;
    }
    print(fail ? protocol.fail(fail, resetsAt) : protocol.answer({ text, ...rest }, totals));
    if (!hang) call.shell(`exit ${fail ? 1 : 0}`);
  }

  const inbox = new Socket({ fd: openPipe(inboxPath, constants.O_RDWR), writable: false });
  createInterface({ input: inbox }).on('line', (name) => void serve(name));

  return {
    /** Put this first on the PATH. */
    binFolder,
    /** Every call that would have reached a model. */
    calls,
    script: (next: Script) => void (script = next),
    /** The nth call, counting from 1, once it has begun. */
    async started(n = 1) {
      while (calls.length < n) await once(arrivals, 'call');
      return calls[n - 1];
    },
    /** Sets what the login check says. To fail a call, reply `{ fail: 'logged-out' }`. */
    setLoggedIn(loggedIn: boolean) {
      if (loggedIn) rmSync(join(folder, 'logged-out'), { force: true });
      else writeFileSync(join(folder, 'logged-out'), '');
    },
    forgetSessions: () => sessions.clear(),
    async close() {
      rmSync(inboxPath, { force: true });
      inbox.destroy();
      for (const call of calls) call.shell('exit 1');
      await Promise.all(calls.map((call) => call.ended));
    },
  };
}
