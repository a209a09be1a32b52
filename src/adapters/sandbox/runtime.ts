// Anthropic's sandbox runtime: Claude has it built in, and Locus runs it as `srt` around commands.
import { mkdtempSync } from 'node:fs';
import type { Environment } from '../../domain/repository.ts';
import { LocusError } from '../../domain/errors.ts';
import { oneLine } from '../../domain/text.ts';
import { askProgram, findProgram } from '../process/program.ts';
import { patternFor, type Policy } from './confinement.ts';

const packages = { bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep' };

export function runtimeSettings({ denyRead, allowWrite, denyWrite, allowHosts }: Policy): object {
  return {
    filesystem: { denyRead: denyRead.map(patternFor), allowWrite, denyWrite },
    // Tests listen on ports. On Linux each command has a loopback of its own, so this matters only on macOS.
    network: { allowedDomains: allowHosts, deniedDomains: [], allowLocalBinding: true },
  };
}

/**
 * A TMPDIR for the runtime itself. The runtime names a socket there after its process id and leaves it behind,
 * to block the next user who gets that id. It is in /tmp, as a socket's path must be short.
 */
export function runtimeFolder(): string {
  return mkdtempSync('/tmp/locus-srt-');
}

export function sandboxError(cause: string, fix: string): LocusError {
  return new LocusError(
    `The sandbox cannot start: ${cause}. ${fix}, or pass --no-sandbox to run unconfined.`,
  );
}

export const namespacesFix =
  process.platform === 'linux'
    ? 'Allow unprivileged user namespaces (on Ubuntu 24.04, with an AppArmor profile for bwrap)'
    : 'Run Locus outside any other sandbox';

/** Starts an empty sandbox. Where that fails, Claude would fail each command and still report success. */
export async function probeRuntime(env: Environment): Promise<void> {
  const isLinux = process.platform === 'linux';
  const missing = isLinux ? Object.entries(packages).filter(([program]) => !findProgram(program, env)) : [];
  if (missing.length > 0) {
    const names = missing.map(([, name]) => name).join(', ');
    throw sandboxError(`${missing.map(([program]) => program).join(', ')} not found`, `Install ${names}`);
  }
  const namespaces = ['--unshare-user', '--unshare-pid', '--unshare-net'];
  const { ok, stderr } = await (isLinux
    ? askProgram('bwrap', ['--ro-bind', '/', '/', ...namespaces, '--proc', '/proc', 'true'], env)
    : askProgram('sandbox-exec', ['-p', '(version 1)(allow default)', 'true'], env));
  if (!ok) throw sandboxError(oneLine(stderr), namespacesFix);
}
