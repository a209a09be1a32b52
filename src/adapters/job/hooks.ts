import { constants } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Fault } from '../../domain/job.ts';
import { keepStart } from '../../domain/text.ts';
import { type HookName, withScratchGitDir } from '../git/hooks.ts';
import { redactorFor } from '../sandbox/credentials.ts';
import { runChecked, type Workplace } from './workplace.ts';

export type Hooks = Map<HookName, string>;

interface HookCall {
  head: string;
  /** For commit-msg, which may edit it. */
  message?: string;
  /** For pre-push: its arguments, and the refs that it reads. */
  push?: { remote: string; refs: string };
}

/** Runs one of the user's hooks in the sandbox, since an agent may have changed what it runs. */
export async function runHook(
  place: Workplace,
  hooks: Hooks,
  name: HookName,
  call: HookCall,
): Promise<{ fault?: Fault; message?: string }> {
  const hook = hooks.get(name);
  if (!hook) return {};
  return withScratchGitDir(place.repository, place.checkout, call.head, async (gitDir) => {
    const messageFile = join(gitDir, 'COMMIT_EDITMSG');
    await writeFile(messageFile, call.message ?? '');
    const command = {
      'pre-commit': '"$HOOK"',
      'commit-msg': '"$HOOK" "$GIT_DIR/COMMIT_EDITMSG"',
      'pre-push': '"$HOOK" "$REMOTE" "$REMOTE"',
    }[name];
    const extraEnv = {
      HOOK: hook,
      REMOTE: call.push?.remote ?? '',
      GIT_DIR: gitDir,
      GIT_WORK_TREE: place.checkout.root,
      GIT_LFS_SKIP_PUSH: '1',
    };
    const fault = await runChecked(place, `The ${name} hook`, {
      command,
      confined: true,
      extraEnv,
      writePaths: [gitDir],
      stdin: call.push?.refs,
    });
    if (fault) return { fault: { ...fault, kind: 'hook' } };
    // The hook may be an agent's code, which could leave a secret here, a link to a hidden file, or a pipe.
    const flag = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
    const message = await readFile(messageFile, { encoding: 'utf8', flag });
    return { message: keepStart(redactorFor(place.confinement)(message), 16_000) };
  });
}
