import { createInterface, type Key } from 'node:readline';
import { PassThrough } from 'node:stream';

interface InputOptions {
  /** Earlier messages, newest first. */
  history: string[];
  /** The whole words that Tab can complete. */
  words: string[];
  /** Ctrl-C. Returns whether it stopped something; if not, it clears what was typed. */
  onInterrupt: () => boolean;
}

export interface Input {
  /** Ends at Ctrl-D. What is typed during a turn waits for its own. */
  messages: AsyncIterable<string>;
  prompt: () => void;
  /** Leaves the terminal to another program for a while. */
  lend: (work: () => Promise<void>) => Promise<void>;
  close: () => void;
}

const bracketedPaste = { on: '\u001B[?2004h', off: '\u001B[?2004l' };

/** Node's line editor, with messages of several lines: pasted ones, and those continued by a final backslash. */
export function openInput({ history, words, onInterrupt }: InputOptions): Input {
  const { stdin, stderr } = process;
  const messages = new PassThrough({ objectMode: true });
  let lines: string[] = [];
  let pasting = false;

  const completer = (line: string): [string[], string] => {
    const start = line.split(' ').at(-1) ?? '';
    const found = start && !pasting ? words.filter((word) => word.startsWith(start)) : [];
    return found.length > 0 ? [found, start] : [['\t'], ''];
  };
  const editor = createInterface({ input: stdin, output: stderr, history, historySize: 500, completer });
  const prompt = (): void => {
    editor.setPrompt(lines.length > 0 ? '… ' : '> ');
    editor.prompt(true);
  };

  stdin.prependListener('keypress', (_: string, { name }: Key) => {
    if (name === 'paste-start' || name === 'paste-end') pasting = name === 'paste-start';
  });
  editor.on('line', (line) => {
    const continued = !pasting && line.endsWith('\\');
    lines.push(continued ? line.slice(0, -1) : line);
    if (pasting || continued) return prompt();
    messages.write(lines.join('\n').trim());
    lines = [];
  });
  editor.on('SIGINT', () => {
    if (onInterrupt()) return;
    if (lines.length === 0 && !editor.line) stderr.write('\nTo leave: /exit or Ctrl-D.\n');
    lines = [];
    editor.write(null, { ctrl: true, name: 'e' });
    editor.write(null, { ctrl: true, name: 'u' });
    prompt();
  });
  editor.on('close', () => {
    stderr.write(`${bracketedPaste.off}\n`);
    messages.end();
  });
  stderr.write(bracketedPaste.on);
  return {
    messages,
    prompt: () => (messages.writableEnded ? undefined : prompt()),
    async lend(work) {
      editor.pause();
      stdin.setRawMode(false);
      stderr.write(bracketedPaste.off);
      await work();
      stdin.setRawMode(true);
      stderr.write(bracketedPaste.on);
    },
    close: () => editor.close(),
  };
}
