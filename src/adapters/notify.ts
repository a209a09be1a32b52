import { writeFileSync } from 'node:fs';
import type { Notice } from '../domain/notice.ts';
import type { RunContext } from '../domain/run-plan.ts';
import { launchDetached } from './process/detached.ts';
import { readEnvironment, runFolder } from './run-folder.ts';

const appleScript = [
  'on run argv',
  'display notification (item 2 of argv) with title (item 1 of argv)',
  'end run',
];

/** The text is an argument or a variable, never part of a script. */
function programFor({ title, text }: Notice, command: string | undefined): [string, string[]] {
  if (command) return ['/bin/sh', ['-c', command]];
  if (process.platform === 'darwin')
    return ['osascript', [...appleScript.flatMap((line) => ['-e', line]), title, text]];
  // notify-send reads backslash escapes in the body, and the desktop reads markup.
  const plain = text
    .replaceAll('\\', '\\\\')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  return ['notify-send', ['--app-name=Locus', '--', title, plain]];
}

/** Starts the notifier and leaves it to itself. It never throws, and never gives one notice twice. */
export async function notify({ id, root, settings }: RunContext, notice: Notice): Promise<void> {
  const { desktop, command } = settings.notify;
  if (!desktop && !command) return;
  try {
    const { status, title, text } = notice;
    const env = {
      ...readEnvironment(id),
      LOCUS_RUN: id,
      LOCUS_STATUS: status,
      LOCUS_TITLE: title,
      LOCUS_TEXT: text,
    };
    writeFileSync(runFolder(id, `notice-${notice.id}`), '', { flag: 'wx' });
    await launchDetached(...programFor(notice, command), env, root);
  } catch {
    // It has been given already, or the run's environment is gone.
  }
}
