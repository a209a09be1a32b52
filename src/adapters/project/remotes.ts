import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { parseRemoteUrl, type Remote } from '../../domain/remotes.ts';
import type { Environment, Repository } from '../../domain/repository.ts';

type Config = (readonly [key: string, value: string])[];

/** `gh:acme/app` names no host until `insteadOf` is applied. For a real host, that would only swap in a mirror. */
function expandShortName(url: string, config: Config): string {
  if (url.includes('://') || !/^[\w-]+:/.test(url)) return url;
  const [key, prefix] =
    config.find(([name, value]) => /^url\..+\.insteadof$/.test(name) && url.startsWith(value)) ?? [];
  return key && prefix ? key.slice('url.'.length, -'.insteadof'.length) + url.slice(prefix.length) : url;
}

/** An SSH host may be an alias from `~/.ssh/config`. `ssh -G` prints the real one, and connects to nothing. */
async function repositoryAt(url: string, env: Environment): Promise<Repository | undefined> {
  const written = parseRemoteUrl(url);
  if (!written || written.host === 'github.com' || /^https?:/.test(url)) return written;
  const asked = promisify(execFile)('ssh', ['-G', '--', written.host], { env, timeout: 5000 });
  const { stdout } = await asked.catch(() => ({ stdout: '' }));
  const host = /^hostname (.+)$/m.exec(stdout)?.[1] ?? written.host;
  return parseRemoteUrl(`ssh://${host}/${written.owner}/${written.name}`) ?? written;
}

/** The remotes in the output of `git config --list -z`. */
export async function readRemotes(
  listing: string,
  env: Environment,
): Promise<{ remotes: Remote[]; pushDefault?: string }> {
  const config: Config = listing.split('\0').map((item) => {
    const [key = '', value = ''] = item.split('\n');
    return [key, value];
  });
  const values = new Map(config);
  const remoteAt = async (name: string, written: string): Promise<Remote> => {
    const url = expandShortName(written, config);
    return { name, url, repository: await repositoryAt(url, env) };
  };
  const describe = async (name: string, url: string): Promise<Remote> => {
    const [pushUrl, ...more] = config.flatMap(([key, value]) =>
      key === `remote.${name}.pushurl` ? value : [],
    );
    // Several are mirrors. One with a login in it must not become a name, which hooks and history get.
    const isUsable = pushUrl && more.length === 0 && !/^https?:\/\/[^/]*@/.test(pushUrl);
    return {
      ...(await remoteAt(name, url)),
      resolved: values.get(`remote.${name}.gh-resolved`),
      pushesTo: isUsable ? await remoteAt(pushUrl, pushUrl) : undefined,
    };
  };
  const remotes = config.flatMap(([key, url]) => {
    const name = /^remote\.(.+)\.url$/.exec(key)?.[1];
    return name ? describe(name, url) : [];
  });
  return {
    remotes: await Promise.all(remotes),
    pushDefault: values.get('remote.pushdefault'),
  };
}
