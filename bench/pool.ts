// Workers in network namespaces of their own, joined to the server by veth pairs. Each has a tmpfs for its disk,
// and cannot see the user's checkout. Run inside `scripts/isolate`, whose namespace alone gets the bridge.
import { strict as assert } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { type Pool, startPool } from '../test/support/pool.ts';
import { until, type World } from '../test/support/world.ts';
import { addSprint, inWorld, report, seconds, timed } from './measure.ts';

const issues = 12;
const agentMs = Number(process.env.LOCUS_BENCH_AGENT_SECONDS ?? 20) * 1000;
const failoverSeconds = 10;
const gateway = '10.77.0.1';

const env = { PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
const ip = (command: string) => execFileSync('ip', command.split(' '), { env });

async function startMachine(world: World, pool: Pool, number: number) {
  const [label, cable] = [`machine${number}`, `veth${number}`];
  const home = join(world.folder, 'workers', label);
  const script =
    'mkdir -p "$1" && mount -t tmpfs disk "$1" && mount -t tmpfs hidden "$2" && echo && exec cat';
  const holder = execa('unshare', ['--net', '--mount', 'sh', '-c', script, 'sh', home, world.root], {
    reject: false,
  });
  await once(holder.stdout, 'data');
  const through = ['nsenter', '--net', '--mount', `--target=${holder.pid}`];
  ip(`link add ${cable} type veth peer name eth0 netns ${holder.pid}`);
  ip(`link set ${cable} master pool up`);
  const input = `link set lo up\naddress add 10.77.0.${number + 1}/24 dev eth0\nlink set eth0 up\n`;
  execFileSync('nsenter', [...through.slice(1), 'ip', '-batch', '-'], { env, input });
  const worker = await pool.worker(label, {
    through,
    env: { LOCUS_TEMPORAL_ADDRESS: `${gateway}:${pool.port}` },
  });
  void worker.command.then(() => holder.stdin.end());
  return {
    ...worker,
    label,
    cut: () => ip(`link set ${cable} nomaster`),
    mend: () => ip(`link set ${cable} master pool`),
  };
}

/** Runs a sprint, and checks that each issue is on its branch once, in one pull request. */
async function runSprint(world: World, pool: Pool, name: string) {
  const first = addSprint(
    world,
    name,
    Array.from({ length: issues }, () => []),
  );
  const before = world.agent.calls.length;
  const { wallMs } = await timed(world, 'run', '--sprint', name, '--max-parallel', String(issues));
  const branch = `locus/sprint-${name}`;
  const expected = Array.from({ length: issues }, (_, place) => `issue-${first + place}.txt`);
  assert.deepEqual(
    world
      .filesOn(branch)
      .filter((file) => file.startsWith('issue-'))
      .toSorted(),
    expected.toSorted(),
  );
  assert.equal(world.github.remote.git('rev-list', '--count', `main..${branch}`), String(issues));
  assert.equal(world.github.pullRequests.filter(({ head, draft }) => head === branch && !draft).length, 1);
  await until(() => pool.sharedRefs().length === 0);
  return { wallMs, calls: world.agent.calls.length - before };
}

async function measure(world: World, pool: Pool) {
  // The agent writes from its own process, since this one cannot see its disk.
  world.agent.script(async (call) => {
    await sleep(agentMs);
    call.shell(`echo "$WORKER" >issue-${world.issueOf(call)}.txt`);
  });
  const work = `${issues} issues with ${seconds(agentMs)} agents`;
  await startMachine(world, pool, 1);
  const one = await runSprint(world, pool, 'one');
  report(`Pool of 1: ${work}`, `${seconds(one.wallMs)}, ${one.calls} calls`);

  const [doomed, distant] = await Promise.all([2, 3].map((number) => startMachine(world, pool, number)));
  const three = await runSprint(world, pool, 'three');
  const speedUp = (one.wallMs / three.wallMs).toFixed(2);
  report(`Pool of 3: ${work}`, `${seconds(three.wallMs)}, ${three.calls} calls: ${speedUp}× as fast`, '2.7×');

  const before = world.agent.calls.length;
  const midCall = ({ label }: typeof doomed) =>
    until(() => world.agent.calls.slice(before).filter((call) => call.env.WORKER === label).length === 2);
  const kill = async () => {
    await midCall(doomed);
    doomed.command.kill('SIGKILL');
  };
  const cutOff = async () => {
    await midCall(distant);
    distant.cut();
    // Until its job has begun on another worker.
    const lost = world.issueOf(world.agent.calls.findLast((call) => call.env.WORKER === distant.label)!);
    await until(() => world.agent.calls.filter((call) => world.issueOf(call) === lost).length === 2);
    distant.mend();
  };
  const [faulty] = await Promise.all([runSprint(world, pool, 'faults'), kill(), cutOff()]);
  report(
    'Pool of 3: one killed, one cut off and back',
    `${seconds(faulty.wallMs)}, ${faulty.calls} calls`,
    `${issues + 2} calls`,
  );
}

export async function benchPool() {
  if (!process.env.LOCUS_TEST_ISOLATED || process.getuid?.() !== 0)
    return report('Pool', 'Skipped: it needs Linux namespaces. Try `unshare -r npm run bench -- pool`.');
  ip('link add pool type bridge');
  ip(`address add ${gateway}/24 dev pool`);
  ip('link set pool up');
  await inWorld({ settings: { temporal: { failoverSeconds } } }, async (world) => {
    const pool = await startPool(world, '0.0.0.0');
    await measure(world, pool).finally(() => pool.close());
  });
}
