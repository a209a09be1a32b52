import { poolAccess } from '../../adapters/pool/access.ts';
import { settingsAround } from '../../adapters/project/settings.ts';
import { type HostReport, hostReportSchema } from '../../domain/pool.ts';
import { connectPool } from '../../worker/client.ts';
import { askHost, pollersOf } from '../../worker/pool/ask.ts';
import { type JsonOption, show } from '../output.ts';
import { table } from '../views/table.ts';

export interface WorkersOptions extends JsonOption {
  queue?: string;
}

type Worker = Partial<HostReport> & { name: string; state: 'ready' | 'draining' | 'silent' };

function describeWorkers(workers: Worker[]): string {
  if (workers.length === 0)
    return 'The pool has no worker with this key. Start one with `locus worker --repo OWNER/NAME`.';
  const rows = workers.map(({ name, state, busy, slots, repositories, providers, sandbox }) => [
    name,
    state,
    busy && `${busy.length} of ${slots}`,
    repositories?.join(' '),
    providers?.join(' '),
    sandbox,
    busy?.join(' '),
  ]);
  return table([['WORKER', 'STATE', 'BUSY', 'SERVES', 'PROVIDERS', 'SANDBOX', 'JOBS'], ...rows]);
}

export async function list(options: WorkersOptions): Promise<void> {
  const pool = poolAccess(settingsAround(process.cwd()), process.env, options.queue);
  const client = await connectPool(pool);
  const describe = async (name: string): Promise<Worker> => {
    const { data: report } = hostReportSchema.safeParse(await askHost(client, name));
    return report
      ? { name, state: report.draining ? 'draining' : 'ready', ...report }
      : { name, state: 'silent' };
  };
  const workers = await Promise.all((await pollersOf(client, pool.queue, 'workflow')).map(describe));
  show(options, { workers }, () => describeWorkers(workers));
}
