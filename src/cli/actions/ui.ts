import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openFile } from '../../adapters/desktop.ts';
import { homeFolder } from '../../adapters/home.ts';
import { openProject } from '../../adapters/project/project.ts';
import { LocusError } from '../../domain/errors.ts';
import { poolAddress } from '../../domain/pool.ts';
import { connect } from '../../worker/client.ts';
import { createCodec } from '../../worker/codec.ts';
import { namespace, readKey } from '../../worker/engine-files.ts';
import { runningEngine } from '../../worker/engine.ts';
import { eventually, loopback } from '../../worker/port.ts';
import { serveUi } from '../../worker/ui-proxy.ts';
import { print, tell } from '../output.ts';
import { selectRun } from '../runs/find.ts';

async function pageOf(reference: string | undefined): Promise<string> {
  const list = `/namespaces/${namespace}/workflows`;
  if (reference === undefined) {
    // The list needs no project.
    const project = await openProject(process.cwd(), process.env).catch(() => undefined);
    if (project && poolAddress(project.settings, project.env))
      tell(
        "This shows only this machine's runs. See the pool's with `locus runs`, or in its server's own Web UI.",
      );
    return list;
  }
  const { id, flags, execution } = (await selectRun(reference)).run;
  if (flags.pool)
    throw new LocusError(`Run ${id} is on the pool's server. See it with \`locus runs show ${id}\`.`);
  const { workflowId, runId } = execution;
  return `${list}/${encodeURIComponent(workflowId)}/${runId}/timeline`;
}

/** Its port opens before it can answer. */
function isReady(port: number): Promise<boolean> {
  return fetch(`http://${loopback}:${port}/api/v1/namespaces/${namespace}/workflow-count`).then(
    ({ ok }) => ok,
    () => false,
  );
}

/** By way of a private file, because other users can read a program's arguments. */
function openInBrowser(address: string): Promise<boolean> {
  const path = join(homeFolder('private', 'engine'), 'ui.html');
  writeFileSync(path, `<meta http-equiv="refresh" content="0;url=${address}">`, { mode: 0o600 });
  return openFile(path, process.env);
}

export async function ui(reference: string | undefined, { open }: { open: boolean }): Promise<void> {
  const page = await pageOf(reference);
  await connect(tell, { ui: true });
  const port = runningEngine()?.uiPort;
  if (!port || !(await eventually(() => isReady(port), 30)))
    throw new LocusError('The Web UI did not start. `locus server status` names its log.');
  const address = (await serveUi(port, createCodec(readKey())))(page);
  print(address);
  tell('This address is for you alone, and works until you press Ctrl-C.');
  if (open) await openInBrowser(address);
}
