import { fullName, type Repository } from './repository.ts';
import type { Settings } from './settings.ts';

export interface Remote {
  name: string;
  url: string;
  /** Absent when the URL is a local path. */
  repository?: Repository;
  /** What `gh repo set-default` left: "base", or the "owner/name" of another repository. */
  resolved?: string;
  /** Its `pushurl`, as a remote whose name is that URL. */
  pushesTo?: Remote;
}

export interface Location {
  /** The repository that holds the issues and receives the pull requests. */
  repository?: Repository;
  /** The remote that branches are pushed to. The base is fetched from it too, unless it is a fork. */
  remote?: string;
  /** Set when `remote` is not `repository`. A pull request's head is then `owner:branch` of the fork. */
  fork?: {
    repository: Repository;
    /** The remote, or else the URL, to fetch the base from. */
    upstream: string;
  };
}

/** Reads `https://host/owner/name`, `ssh://git@host:22/owner/name` and `git@host:owner/name`. A path is none. */
export function parseRemoteUrl(url: string): Repository | undefined {
  const absolute = url.includes('://') ? url : url.replace(/^([^/:]+):\/?/, 'ssh://$1/');
  if (!URL.canParse(absolute)) return undefined;
  const { protocol, host, hostname, pathname } = new URL(absolute);
  const [, owner, name] = /^\/([\w.-]+)\/([\w.-]+?)(?:\.git)?\/*$/.exec(pathname) ?? [];
  if (!hostname || !owner || !name) return undefined;
  // The port of an SSH server says nothing about the API.
  const server = (protocol.startsWith('http') ? host : hostname).toLowerCase();
  return { host: server.replace(/^(?:www|ssh)\.(?=github\.com$)/, ''), owner, name };
}

function same(one: Repository | undefined, other: Repository): boolean {
  return one?.host === other.host && fullName(one).toLowerCase() === fullName(other).toLowerCase();
}

/** Decides where issues live and where branches go. Only a setting, gh's own mark or a `pushurl` points away from the push remote. */
export function locate(
  remotes: Remote[],
  pushDefault: string | undefined,
  github: Settings['github'],
): Location {
  const named = (wanted?: string): Remote | undefined => remotes.find(({ name }) => name === wanted);
  const chosen =
    named(pushDefault) ?? named('origin') ?? remotes.find(({ repository }) => repository) ?? remotes[0];
  if (!chosen) return {};
  const { pushesTo } = chosen;
  const other = pushesTo?.repository;
  const push =
    other && other.host === chosen.repository?.host && !same(chosen.repository, other) ? pushesTo : chosen;

  const marked = remotes.find(({ resolved, repository }) => resolved && repository);
  const [markedName, markedOwner] = marked?.resolved?.includes('/')
    ? marked.resolved.split('/').toReversed()
    : [];
  const base = (marked ?? chosen).repository;
  const owner = github.owner ?? markedOwner ?? base?.owner;
  const name = github.repo ?? markedName ?? base?.name;
  if (!owner || !name) return { remote: push.name };

  const repository = { host: base?.host ?? 'github.com', owner, name };
  if (!push.repository || same(push.repository, repository)) return { repository, remote: push.name };
  const upstream =
    remotes.find((remote) => same(remote.repository, repository))?.name ??
    push.url
      .replace(/^(https?:\/\/)[^/]*@/, '$1')
      .replace(/[^/:]+\/[^/]+\/*$/, `${fullName(repository)}.git`);
  return { repository, remote: push.name, fork: { repository: push.repository, upstream } };
}
