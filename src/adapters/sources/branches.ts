import { LocusError } from '../../domain/errors.ts';
import type { Delivery, Lane } from '../../domain/run-plan.ts';
import { git } from '../git/git.ts';
import { forkPointOf, jobsOnBranch } from '../git/history.ts';
import { fetchRefs, readRefs } from '../git/remote.ts';
import type { Project } from '../project/project.ts';

/** The base commit, and the tips of Locus's branches by name. */
export interface Branches {
  base: string;
  tips: Map<string, string>;
}

const heads = 'refs/heads/';

export function baseBranchOf({ settings }: Project): string | undefined {
  return settings.agent.baseBranch ?? settings.github.defaultBranch;
}

/** Needs no word from GitHub, so it can run beside the query: the remote's HEAD is its default branch. */
export async function fetchBranches(project: Project): Promise<Branches> {
  const { remote = 'origin', fork } = project;
  const name = baseBranchOf(project);
  const baseRef = name ? heads + name : 'HEAD';
  const ours = await fetchRefs(project, remote, [`${heads}locus/*`, ...(fork ? [] : [baseRef])]);
  const base = (fork ? await fetchRefs(project, fork.upstream, [baseRef]) : ours).get(baseRef);
  if (!base) {
    throw new LocusError(
      name
        ? `The remote has no branch "${name}". Push it, or set another with \`locus config set agent.baseBranch\`.`
        : 'The remote repository is empty. Push a first commit, and run this again.',
    );
  }
  return { base, tips: new Map([...ours].map(([ref, commit]) => [ref.slice(heads.length), commit])) };
}

/** The branches as this checkout last saw them, for a command that may write nothing. */
export async function knownBranches(project: Project): Promise<Branches> {
  const prefix = `refs/remotes/${project.remote}/`;
  const tips = await readRefs(project, [prefix], prefix);
  const base = tips.get(baseBranchOf(project) ?? 'HEAD') ?? (await git(project, ['rev-parse', 'HEAD']));
  return { base, tips };
}

export interface BranchState {
  tip?: string;
  /** The jobs whose commits it holds. */
  jobs: Set<string>;
  /** Whether Locus made every commit that it adds to the base. */
  ours: boolean;
  /** Where it left the base. */
  forkPoint: string;
}

export async function readBranch(
  project: Project,
  { base, tips }: Branches,
  branch: string,
): Promise<BranchState> {
  const tip = tips.get(branch);
  if (!tip) return { jobs: new Set(), ours: true, forkPoint: base };
  const [jobs, forkPoint] = await Promise.all([
    jobsOnBranch(project, base, tip),
    forkPointOf(project, base, tip),
  ]);
  return { tip, forkPoint, jobs: new Set(jobs.flatMap((job) => job ?? [])), ours: jobs.every(Boolean) };
}

/** A lane goes on from its branch when that is `wanted`, or holds a person's commit. Else it starts from the base. */
export function laneFor(
  id: string,
  { base }: Branches,
  state: BranchState,
  wanted: boolean,
  delivery: Delivery,
): Lane {
  const shared = { id, origin: 'user', ordered: false } as const;
  if (state.tip && (wanted || !state.ours))
    return { ...shared, base: state.forkPoint, head: state.tip, delivery };
  return { ...shared, base, head: base, delivery: { ...delivery, replaces: state.tip } };
}
