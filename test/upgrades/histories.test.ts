import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { createCodec } from '../../src/worker/codec.ts';
import * as workflows from '../../src/workflows/index.ts';
import { dummyKey, storedHistories } from './stored.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));
const codec = createCodec(dummyKey);
const stored = storedHistories();
const startOf = (history) => history.events[0].workflowExecutionStartedEventAttributes;

Runtime.install({ logger: new DefaultLogger('ERROR') });

async function replay(histories) {
  const options = {
    workflowBundle: { code: readFileSync(`${root}dist/workflows.js`, 'utf8') },
    dataConverter: { payloadCodecs: [codec], failureConverterPath: `${root}dist/failure-converter.cjs` },
  };
  const runs = histories.map((history) => ({ workflowId: startOf(history).workflowId, history }));
  const faults: string[] = [];
  for await (const { workflowId, error } of Worker.runReplayHistories(options, runs))
    if (error) faults.push(`${workflowId}: ${error.message}`);
  return faults;
}

function payloadsIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  if (!value.metadata?.encoding) return Object.values(value).flatMap(payloadsIn);
  const workflow = Buffer.from(value.metadata.workflow ?? '', 'base64');
  return [{ metadata: { workflow }, data: Buffer.from(value.data ?? '', 'base64') }];
}

test('every workflow type has a stored history; `npm run histories` records them', () => {
  const types = new Set(stored.map(({ history }) => startOf(history).workflowType.name));

  expect(types).toEqual(new Set(Object.keys(workflows)));
});

test('the stored histories replay on this build, and one that took other steps does not', async () => {
  const { history } = stored.find(({ name }) => name === 'runJob')!;
  const altered = JSON.parse(JSON.stringify(history).replace('"commitWork"', '"anotherStep"'));

  expect(await replay(stored.map((one) => one.history))).toEqual([]);
  expect(await replay([altered])).toEqual([expect.stringContaining('anotherStep')]);
});

test('no stored history holds a path of this checkout or home', async () => {
  const opened = await codec.decode(payloadsIn(stored));
  const text = [JSON.stringify(stored), ...opened.map(({ data }) => Buffer.from(data!).toString())].join(
    '\n',
  );

  expect(text).toContain('Paint it red');
  expect([root, `"${homedir()}/`].filter((path) => text.includes(path))).toEqual([]);
});
