import { existsSync, readdirSync } from 'node:fs';
import prettyBytes from 'pretty-bytes';
import { type ListedRun, listCurrentRuns } from '../../activities/run-list.ts';
import { diskUse } from '../../adapters/disk.ts';
import { copiesFolder } from '../../adapters/git/outputs.ts';
import { worktreeOf } from '../../adapters/git/worktree.ts';
import { homeFolder } from '../../adapters/home.ts';
import { logFolder, loggedRuns } from '../../adapters/project/logs.ts';
import { openProject, type Project } from '../../adapters/project/project.ts';
import { packageCache } from '../../adapters/sandbox/policy.ts';
import { projectKey } from '../../adapters/sources/snapshot.ts';
import { poolAddress } from '../../domain/pool.ts';
import { paragraphs } from '../../domain/text.ts';
import { readStartLinks, type StartLinks } from '../../worker/guard.ts';
import { type JsonOption, show, tell } from '../output.ts';
import { connectIfUsed } from '../runs/find.ts';
import { folder, type Litter, litterOf, oldRecords } from '../runs/litter.ts';
import { table } from '../views/table.ts';

export interface CleanOptions extends JsonOption {
  dryRun?: boolean;
  /** In days. */
  olderThan?: number;
}

/** Worktrees of this clone whose run is not on record, so that nothing says what in them is safe. */
function strays(project: Project, known: Set<string>): Litter[] {
  return readdirSync(homeFolder('worktrees')).flatMap((name) => {
    const { root, gitDir } = worktreeOf(project, name);
    const runId = /^(r[0-9a-f]{7})-\d+$/.exec(name)?.[1];
    if (!runId || known.has(runId) || !existsSync(gitDir)) return [];
    return { what: `worktree ${name}`, paths: [root], kept: `its run is not on record: ${root}` };
  });
}

function litterOfNoRun(project: Project, runs: ListedRun[], before: number): Litter[] {
  const { root, gitDir } = project;
  const caches = [
    ['deleted worktrees', homeFolder('worktrees', '.trash')],
    ['copies of opened outputs', copiesFolder()],
    ...(runs.some(({ open }) => open)
      ? []
      : [["the sandbox's package cache", packageCache(gitDir)] as const]),
  ] as const;
  const known = new Set(runs.map(({ id }) => id));
  return [
    ...caches.flatMap(([what, path]) => (readdirSync(path).length > 0 ? folder(what, path) : [])),
    ...strays(project, known),
    ...loggedRuns(root)
      .filter(({ id, changedAt }) => !known.has(id) && changedAt <= before)
      .map(({ id }) => folder(`logs of ${id}`, logFolder(root, id))),
  ];
}

async function findLitter({ olderThan = Infinity }: CleanOptions): Promise<Litter[]> {
  const project = await openProject(process.cwd(), process.env);
  if (poolAddress(project.settings, project.env))
    tell(
      "Only this machine's runs are cleaned. The pool's go when its namespace's retention ends: set that with `temporal operator namespace update --retention`.",
    );
  const client = await connectIfUsed();
  const runs = client ? await listCurrentRuns(client, projectKey(project)) : [];
  const before = Date.now() - olderThan * 86_400_000;
  const litter = litterOfNoRun(project, runs, before);
  if (!client) return litter;
  // Only a history that is deleted takes its link with it.
  const links: StartLinks = before > 0 ? readStartLinks() : new Map();
  for (const run of runs) {
    // Another clone's commits are in that clone, so only there can they be judged.
    if (!run.open && run.root === project.root)
      litter.push(...(await litterOf({ client, project, run }, (run.endedAt ?? Infinity) <= before, links)));
  }
  return before > 0 ? [...litter, ...(await oldRecords(client, projectKey(project), before, links))] : litter;
}

export async function clean(options: CleanOptions): Promise<void> {
  const { dryRun = false } = options;
  const items = [];
  for (const litter of await findLitter(options)) {
    const { what, paths } = litter;
    items.push({
      what,
      paths,
      bytes: await diskUse(paths),
      kept: 'kept' in litter ? litter.kept : undefined,
    });
    if ('free' in litter && !dryRun) await litter.free();
  }
  const freed = items.filter(({ kept }) => !kept);
  const bytes = freed.reduce((total, item) => total + item.bytes, 0);
  const verb = dryRun ? 'Would free' : 'Freed';
  const rows = items.map(({ what, kept, ...item }) => [
    kept ? 'Kept' : verb,
    prettyBytes(item.bytes),
    what,
    kept,
  ]);
  show(options, { dryRun, bytes, freed, kept: items.filter(({ kept }) => kept) }, () =>
    paragraphs(
      table(rows),
      freed.length > 0 ? `${verb} ${prettyBytes(bytes)}.` : 'There is nothing to free.',
    ),
  );
}
