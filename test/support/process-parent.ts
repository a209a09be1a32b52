// Stands in for a worker: runs `sh -c COMMAND` durably, and prints the outcome. It can die around the record.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { runProcess } from '../../src/adapters/process/run.ts';

const { folder, cwd, command, timeoutMs = 60_000, die } = JSON.parse(process.argv[2]);

const { linkSync } = fs;
fs.linkSync = (from, to) => {
  const isRecord = String(to).endsWith('/record');
  if (isRecord && die === 'before the record') process.kill(process.pid, 'SIGKILL');
  linkSync(from, to);
  if (isRecord && die === 'after the record') process.kill(process.pid, 'SIGKILL');
};
syncBuiltinESMExports();

let lines = 0;
const outcome = await runProcess({
  folder,
  timeoutMs,
  signal: new AbortController().signal,
  prepare: async () => ({ argv: ['sh', '-c', command], cwd, env: { PATH: process.env.PATH } }),
  onLine: () => {
    if (lines++ === 0) console.error('reading');
  },
});
// Not maxRSS, which starts from that of the process that forked this one.
const peakMb = Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))![1]) / 1024;
console.log(JSON.stringify({ ...outcome, lines, peakMb }));
