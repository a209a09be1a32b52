import { readFileSync } from 'node:fs';
import { LocusError } from '../../domain/errors.ts';
import { poolAddress } from '../../domain/pool.ts';
import type { Environment } from '../../domain/repository.ts';
import type { Settings } from '../../domain/settings.ts';
import { shortHash } from '../hash.ts';

interface Tls {
  clientCertPair?: { crt: Buffer; key: Buffer };
  serverRootCACertificate?: Buffer;
  serverNameOverride?: string;
}

/** How to reach a pool, and read what it holds. */
export interface PoolAccess {
  server: { address: string; apiKey?: string; tls: Tls | false };
  namespace: string;
  queue: string;
  key: Buffer;
}

const keyBytes = 32;

function readKey({ LOCUS_POOL_KEY: text = '' }: Environment): Buffer {
  const key = Buffer.from(text, 'base64');
  if (key.length === keyBytes) return key;
  throw new LocusError(
    `LOCUS_POOL_KEY is ${text ? 'not 32 bytes in base64' : 'not set'}. Use the pool's key, or make one for a new pool with \`openssl rand -base64 32\`.`,
  );
}

/** The variables are those of Temporal's own tools. */
function readTls(env: Environment): Tls | false {
  const read = (name: string): Buffer | undefined => {
    try {
      return env[name] ? readFileSync(env[name]) : undefined;
    } catch {
      throw new LocusError(`${name} names ${env[name]}, which cannot be read. Check the path.`);
    }
  };
  const [crt, key, ca] = ['CLIENT_CERT', 'CLIENT_KEY', 'SERVER_CA_CERT'].map((name) =>
    read(`TEMPORAL_TLS_${name}_PATH`),
  );
  if (!crt !== !key)
    throw new LocusError('Set both TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH.');
  const isWanted = /^(?:true|1)$/i.test(env.TEMPORAL_TLS ?? '') || env.TEMPORAL_API_KEY || crt || ca;
  if (!isWanted) return false;
  return {
    clientCertPair: crt && key && { crt, key },
    serverRootCACertificate: ca,
    serverNameOverride: env.TEMPORAL_TLS_SERVER_NAME || undefined,
  };
}

export function poolAccess(settings: Settings, env: Environment, name = settings.temporal.queue): PoolAccess {
  const address = poolAddress(settings, env);
  if (!address) {
    throw new LocusError(
      'No pool is set up. Set LOCUS_TEMPORAL_ADDRESS, or `locus config set temporal.address HOST:PORT`.',
    );
  }
  const key = readKey(env);
  return {
    server: { address, apiKey: env.TEMPORAL_API_KEY || undefined, tls: readTls(env) },
    namespace: env.TEMPORAL_NAMESPACE || 'default',
    // A worker with another key would spoil every task that it took, so it never meets one.
    queue: `locus-${name}-${shortHash(key.toString('base64'))}`,
    key,
  };
}
