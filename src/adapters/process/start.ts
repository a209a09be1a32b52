import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { execa } from 'execa';
import { LocusError } from '../../domain/errors.ts';
import type { Environment } from '../../domain/repository.ts';
import { fileIn, type Leftovers, writeOnce, writeRecord } from './folder.ts';
import { identify } from './identity.ts';

export interface Launch {
  argv: string[];
  cwd: string;
  env: Environment;
  stdin?: string;
  leftovers?: Leftovers;
}

// The keeper waits until its parent closes the pipe, or dies, and goes on only if the record names it.
// So wherever the parent is killed, and however many parents race, the program runs exactly when it is recorded.
// It outlives INT and TERM to save the exit code, which only a parent can learn.
const keeper = `
folder=$1; shift
trap : INT TERM
read -r gate
read -r recorded <"$folder/record" && [ "$recorded" = $$ ] && [ ! -e "$folder/stop" ] || exit
"$@" <"$folder/stdin" >>"$folder/stdout" 2>>"$folder/stderr"
echo $? >>"$folder/exit"`;

/** Starts a program in a session of its own, unless the folder has had one. */
export async function startProcess(folder: string, launch: Launch): Promise<void> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeOnce(folder, 'stdin', launch.stdin ?? '');
  for (const name of ['stdout', 'exit', 'clock'] as const) appendFileSync(fileIn(folder, name), '');

  const id = randomUUID();
  const child = execa('/bin/sh', ['-c', keeper, 'locus', folder, ...launch.argv], {
    cwd: launch.cwd,
    env: { ...launch.env, PWD: launch.cwd, LOCUS_PROCESS: id },
    extendEnv: false,
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    reject: false,
  });
  const known = identify(child.pid);
  if (!known) throw new LocusError(`Could not start ${launch.argv[0]}: ${(await child).originalMessage}`);

  try {
    const { leftovers = {} } = launch;
    writeRecord(folder, { ...known, mark: `LOCUS_PROCESS=${id}`, leftovers });
  } finally {
    child.stdin.end();
    child.unref();
  }
}
