// The built CLI in a real pseudo-terminal, made by util-linux's `script`.
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { cli, until, type World } from './world.ts';

export const keys = { enter: '\r', escape: '\u001B', down: '\u001B[B', tab: '\t', ctrlC: '\u0003' };

/** Ink marks each frame, for terminals that would flicker. */
const [frameStart, frameEnd] = ['\u001B[?2026h', '\u001B[?2026l'];

export function openTerminal(world: World, args: string[], { columns = 80, rows = 24, env = {} } = {}) {
  const words = [process.execPath, cli, ...args].map((word) => `'${word}'`).join(' ');
  const command = `echo pid=$$; stty cols ${columns} rows ${rows}; exec ${words}`;
  const script = execa('script', ['-qec', command, '/dev/null'], {
    cwd: world.root,
    env: { ...world.env, TERM: 'xterm-256color', ...env },
    extendEnv: false,
    reject: false,
  });
  let written = '';
  script.stdout.setEncoding('utf8').on('data', (chunk) => (written += chunk));
  // A frame can arrive in pieces.
  const lastFrame = () =>
    written.split(frameStart).findLast((frame, index) => index === 0 || frame.includes(frameEnd))!;
  const screen = () => stripVTControlCharacters(lastFrame()).replaceAll('\r', '');

  /** The screen, once it shows all of these. */
  async function shows(...texts: (string | RegExp)[]) {
    const has = (text: string | RegExp) =>
      typeof text === 'string' ? screen().includes(text) : text.test(screen());
    // A test's own timeout would not say what was on the screen.
    const deadline = Date.now() + 90_000;
    await until(() => texts.every(has) || script.exitCode !== null || Date.now() > deadline);
    if (!texts.every(has)) throw new Error(`The screen does not show ${texts.join(', ')}:\n${screen()}`);
    return screen();
  }

  return {
    shows,
    written: () => written,
    pid: () => Number(/pid=(\d+)/.exec(written)?.[1]),
    /** Types, and waits for the screen that follows. */
    press(typed: string, ...texts: (string | RegExp)[]) {
      script.stdin.write(typed);
      return shows(...texts);
    },
    ended: script.then(({ exitCode }) => ({ exitCode, screen: screen() })),
  };
}
