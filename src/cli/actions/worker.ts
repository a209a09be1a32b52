import { poolAccess } from '../../adapters/pool/access.ts';
import { settingsAround } from '../../adapters/project/settings.ts';
import { withSandboxFlag } from '../../adapters/sources/snapshot.ts';
import { UsageError } from '../../domain/errors.ts';
import type { Repository } from '../../domain/repository.ts';
import type { RunFlags } from '../../domain/run-plan.ts';
import { count, oneLine } from '../../domain/text.ts';
import { connectPool } from '../../worker/client.ts';
import { openHost } from '../../worker/pool/open-host.ts';
import { serve } from '../../worker/pool/serve.ts';
import { exitCodes, tell } from '../output.ts';

export interface WorkerOptions extends Pick<RunFlags, 'sandbox'> {
  repo: string[];
  slots: number;
  queue?: string;
  trustRuns?: boolean;
}

/** Reads `[HOST/]OWNER/NAME`, as `gh` does. */
function parseRepository(text: string): Repository {
  const [, host = process.env.GH_HOST || 'github.com', owner, name] =
    /^(?:(\w[\w.:-]*)\/)?(\w[\w.-]*)\/(?!\.\.?$)([\w.-]+)$/.exec(text) ?? [];
  if (owner && name) return { host, owner, name };
  throw new UsageError(`"${oneLine(text, 80)}" is not a repository. Give OWNER/NAME, as in acme/app.`);
}

function catchStop(): AbortSignal {
  const drain = new AbortController();
  const stop = (): void => {
    if (drain.signal.aborted) process.exit(exitCodes.interrupted);
    tell('Draining: it finishes the jobs that it has. A second signal ends it at once.');
    drain.abort();
  };
  process.on('SIGTERM', stop).on('SIGINT', stop);
  return drain.signal;
}

export async function work({ repo, slots, queue, sandbox, trustRuns = false }: WorkerOptions): Promise<void> {
  const names = [...new Set(repo.map((name) => name.toLowerCase()))];
  const repositories = names.map(parseRepository);
  const own = settingsAround(process.cwd());
  const settings = { ...own, sandbox: withSandboxFlag(own.sandbox, sandbox) };
  const pool = poolAccess(settings, process.env, queue);
  const client = await connectPool(pool);
  const host = await openHost({ repositories, slots, settings, trustRuns, tell }, process.env);
  const confinement = settings.sandbox.enabled ? '' : ' and no sandbox';
  const ready = `Worker ${host.name} serves ${names.join(', ')}, with ${count(slots, 'slot')}${confinement}.`;
  await serve(host, pool, client, { drain: catchStop(), onReady: () => tell(ready) });
  process.exit();
}
