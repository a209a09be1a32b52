import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { appendLog, openLog } from '../../src/adapters/job/log.ts';
import { parseLogEntry } from '../../src/domain/log.ts';
import { scratchFolder } from '../support/scratch.ts';

test('an entry that was cut short does not take the next one with it', () => {
  const root = scratchFolder();
  const write = (name: string) =>
    appendLog(openLog(root, 'r1', '1'), { type: 'command', at: 1, name, passed: true, output: '' });
  write('first');
  const path = openLog(root, 'r1', '1');
  appendFileSync(path, '{"formatVersion":1,"type":"comm');
  write('third');

  const lines = readFileSync(path, 'utf8').trimEnd().split('\n');
  expect(lines.map((line) => parseLogEntry(line)?.name)).toEqual(['first', undefined, 'third']);
  rmSync(root, { recursive: true });
});
