import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import { stringify } from 'yaml';
import type * as z from 'zod';
import { shortHash } from '../adapters/hash.ts';
import { createFile, localFolder } from '../adapters/project/files.ts';
import { readYaml } from '../adapters/project/yaml.ts';
import { LocusError, messageOf, UsageError } from '../domain/errors.ts';
import { interactive, tell } from './output.ts';

/** A sprint's plan or a team's, as a person decides on it. */
export interface Pending {
  describe: () => string;
  edit: () => Promise<void>;
}

async function openEditor(path: string): Promise<void> {
  const editor = process.env.VISUAL || process.env.EDITOR || (interactive() && 'vi');
  if (!editor)
    throw new UsageError('There is no terminal to edit in. Set EDITOR to a program that needs none.');
  // As git does it: the variable may hold flags.
  const { failed } = await execa('sh', ['-c', `${editor} "$1"`, editor, path], {
    stdio: ['inherit', 2, 'inherit'],
    reject: false,
  });
  if (failed) throw new LocusError(`The editor (${editor}) failed.`);
}

/** Opens a value in the user's editor. An edit that `accept` refuses is kept, and opened again the next time. */
export async function editProposal<Value>(
  root: string,
  { id, schema, value }: { id: string; schema: z.ZodType<Value>; value: unknown },
  accept: (edited: Value) => unknown,
): Promise<void> {
  const text = stringify(schema.parse(value), { aliasDuplicateObjects: false });
  const path = join(localFolder(root, 'plans'), `${id}-${shortHash(text)}.yaml`);
  const file = relative(root, path);
  createFile(path, `# Edit, save and close. \`dependsOn\` takes the ids in this file.\n${text}`);
  try {
    await openEditor(path);
    await accept(readYaml(root, file, schema));
  } catch (error) {
    if (error instanceof UsageError || !(error instanceof LocusError)) throw error;
    throw new LocusError(
      `${error.message}\nThe plan is unchanged. Your edit is kept in ${file}: edit again to mend it.`,
    );
  }
  rmSync(path);
}

/** Shows a plan and asks, until the answer is not an edit. With no terminal, or on Ctrl-C, there is no answer. */
export async function decide(pending: Pending): Promise<'approve' | 'cancel' | undefined> {
  if (!interactive()) return undefined;
  const { select, isCancel } = await import('@clack/prompts');
  // The board leaves stdin unreferenced, and Node would exit in place of waiting for a key.
  process.stdin.ref();
  tell(pending.describe());
  for (;;) {
    const answer = await select({
      message: 'Go ahead with this plan?',
      options: [
        { value: 'approve', label: 'Approve' },
        { value: 'edit', label: 'Edit' },
        { value: 'cancel', label: 'Cancel' },
      ] as const,
      output: process.stderr,
    });
    if (isCancel(answer)) return undefined;
    if (answer !== 'edit') return answer;
    tell(await pending.edit().then(pending.describe, messageOf));
  }
}
