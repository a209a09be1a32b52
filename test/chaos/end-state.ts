// What a scenario leaves behind, in a form that is the same for every correct run of it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { ListedRun } from '../../src/activities/run-list.ts';
import { listProcesses } from '../../src/adapters/process/identity.ts';
import type { World } from '../support/world.ts';

const wordsOf = ({ body }: { body: string }) =>
  body.replaceAll(/<!--.*?-->/g, '').replaceAll(/\b[\da-f]{7,40}\b/g, 'COMMIT');

function commandOf(pid: number) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
  } catch {
    return 'one that has ended since';
  }
}

/** Parallel jobs land in any order, so the commits are sorted. */
function branchesOf({ github: { remote } }: World) {
  return remote
    .git('for-each-ref', '--format=%(refname)', 'refs/heads')
    .split('\n')
    .map((ref) => ({
      ref,
      files: remote.git('ls-tree', '-r', '--format=%(path) %(objectname)', ref).split('\n'),
      commits: remote.git('log', '--format=%s', ref).split('\n').toSorted(),
    }));
}

/** Stops the engine, so that any process that is left is a stray. */
export async function endStateOf(world: World, runs: ListedRun[], finishedCalls: string[]) {
  const { github, root, locusHome } = world;
  await world.locus('server', 'stop');
  const runFolders = join(locusHome, 'private/runs');
  const changed = world.git('ls-files', '--modified', '--others', '--exclude-standard').split('\n');
  return {
    // A command that is run again may start a run that finds nothing left to do.
    runs: runs
      .filter(({ status, spend }) => status !== 'done' || spend.calls > 0)
      .map(({ kind, status }) => `${kind} ${status}`),
    'finished agent calls': finishedCalls.toSorted(),
    branches: branchesOf(world),
    "the user's files": changed.filter(Boolean).map((path) => [path, readFileSync(join(root, path), 'utf8')]),
    'pull requests': github.pullRequests.map(({ head, title, draft, labels, body }) => ({
      head,
      title,
      draft,
      labels,
      closes: body.match(/Closes #\d+/g)?.toSorted(),
    })),
    issues: github.issues.map(({ title, labels }) => ({ title, labels })),
    reviews: github.pullRequests.flatMap(({ reviews }) => reviews.map(wordsOf)),
    threads: github.pullRequests.flatMap(({ threads }) =>
      threads.map(({ comments }) => comments.map(wordsOf)),
    ),
    comments: [...github.issues, ...github.pullRequests].flatMap(({ comments }) => comments.map(wordsOf)),
    'stray processes': listProcesses()
      .filter((live) => live.inherited(`=${locusHome}\0`))
      .map(({ pid }) => commandOf(pid)),
    'stray worktrees': [...world.worktrees(), ...world.git('worktree', 'list').split('\n').slice(1)],
    'stray run folders': existsSync(runFolders) ? readdirSync(runFolders) : [],
  };
}

export type EndState = Awaited<ReturnType<typeof endStateOf>>;

export function differences(expected: EndState, actual: EndState) {
  return (Object.keys(expected) as (keyof EndState)[])
    .filter((part) => !isDeepStrictEqual(expected[part], actual[part]))
    .map(
      (part) =>
        `${part}\n    without faults: ${JSON.stringify(expected[part])}\n    with faults:    ${JSON.stringify(actual[part])}`,
    );
}
