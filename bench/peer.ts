// The same sprints with another tool. It is no dependency: install it anywhere, and name its executable in LOCUS_BENCH_PEER.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { World } from '../test/support/world.ts';
import { chains, inWorld, report, runNewIssue, seconds } from './measure.ts';
import { runSprint, slowAtAnotherStep } from './sprints.ts';

/** It knows no dependencies, only groups that run one after another. So each step of the chains is a group. */
async function runPeer(world: World, peer: string, duration: (place: number) => number) {
  const tasks = chains(3, 4).map((_, place) => ({
    title: `Place ${place}.`,
    completed: false,
    parallel_group: Math.floor(place / 3) + 1,
  }));
  world.write('tasks.json', JSON.stringify({ tasks }));
  world.git('add', '--all');
  world.git('commit', '--message', 'List the tasks');
  let sawDependency = 0;
  world.agent.script(async (call) => {
    const place = Number(/Place (\d+)\./.exec([...call.args, call.prompt].join(' '))![1]);
    if (existsSync(join(call.cwd, `place-${place - 3}.txt`))) sawDependency++;
    await sleep(duration(place));
    call.write(`place-${place}.txt`, 'Work\n');
    call.shell('git add place-*.txt && git commit --quiet --message Work');
  });
  const args = ['--json', 'tasks.json', '--parallel', '--max-parallel', '3', '--fast', '--no-browser'];
  const { durationMs } = await execa(peer, args, {
    cwd: world.root,
    env: world.env,
    extendEnv: false,
    stdin: 'ignore',
  });
  return `${seconds(durationMs)} for ${world.agent.calls.length} calls, and ${sawDependency} of 9 saw the work they depend on`;
}

export async function benchPeer() {
  const peer = process.env.LOCUS_BENCH_PEER;
  if (!peer) return report('ralphy-cli', 'not run: LOCUS_BENCH_PEER is not set');
  const cases = {
    '3 chains of 4, 3 s agents': () => 3000,
    'Each chain slow at another step': slowAtAnotherStep,
  };
  for (const [name, duration] of Object.entries(cases)) {
    const ours = await inWorld({}, (world) =>
      runNewIssue(world).then(() => runSprint(world, chains(3, 4), duration)),
    );
    const theirs = await inWorld({}, (world) => runPeer(world, peer, duration));
    report(name, `Locus ${seconds(ours)}; ralphy-cli ${theirs}`);
  }
}
