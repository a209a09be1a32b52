/** Whether every sandbox takes this as a host. One that refuses its settings might run with none. */
export function isHostPattern(pattern: string): boolean {
  return /^(?:localhost|(?:\*\.)?[\w-]+(?:\.[\w-]+)+)(?::[1-9]\d{0,3}|:[1-5]\d{4}|:6[0-4]\d{3}|:65[0-4]\d\d)?$/.test(
    pattern,
  );
}

export function withoutPort(pattern: string): string {
  return pattern.replace(/:\d+$/, '');
}

const registryField =
  /(?:resolved|tarball|registry|registryServer|index|url|source|proxy|remote)["']?[ \t]{0,8}[=: ][ \t]{0,8}["']?(?:sparse\+)?(https?:\/\/[^\s"',/]{1,600})/gi;
const npmLockField = /"resolved": ?"(https?:\/\/[^"/]{1,600})/g;

/** The hosts that a lockfile or a package manager's settings fetch from. Links to homes and sponsors are not. */
export function registriesIn(fileName: string, text: string): string[] {
  const field = fileName.endsWith('.json') ? npmLockField : registryField;
  const live = text.replaceAll(/^[ \t]*[#;].*/gm, '');
  return hostsOf([...new Set(Array.from(live.matchAll(field), ([, url = '']) => url))]);
}

/** Leaves out this machine: in a sandbox, `localhost` is the sandbox itself. */
export function hostsOf(urls: string[]): string[] {
  return urls
    .filter((url) => /^https?:/.test(url) && URL.canParse(url))
    .map((url) => new URL(url).host)
    .filter((host) => isHostPattern(host) && !['localhost', '127.0.0.1'].includes(withoutPort(host)));
}
