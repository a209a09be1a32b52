// Another user of the machine can reach the embedded server, which has no login. They have no key.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { Connection } from '@temporalio/client';
import { execa } from 'execa';
import { isolatedTest } from '../support/isolated.ts';
import { until, type WorldOptions } from '../support/world.ts';
import { gate, numbered, openWorld } from '../support/worlds.ts';

const namespace = 'default';
const run = { workflowId: 'locus/github.com/acme/app/run/issues-1' };
const job = { workflowId: 'locus/github.com/acme/app/job/issue-1' };
const payload = (metadata: Record<string, string>, data = '{}') => ({
  metadata: Object.fromEntries(Object.entries(metadata).map(([key, value]) => [key, Buffer.from(value)])),
  data: Buffer.from(data),
});
const strays = [
  payload({ encoding: 'json/plain' }),
  payload({ encoding: 'binary/locus-v1' }, 'junk'),
  payload({ __temporal_external_storage_reference: 'true' }),
  payload({ encoding: 'json/protobuf', messageType: 'temporal.api.sdk.v1.ExternalStorageReference' }),
];

const connections: Connection[] = [];
afterEach(() => Promise.all(connections.splice(0).map((connection) => connection.close())));

/** A run whose agent is at work, and a client of the test's own embedded server. */
async function midRun(
  options: WorldOptions = { issues: [{ title: 'Hidden title', body: 'Hidden body' }] },
  args = ['1'],
) {
  const world = await openWorld(options);
  const held = gate();
  world.agent.script(async (call) => {
    call.write('hidden-file.txt', 'work');
    await held.opened;
    return 'Hidden summary';
  });
  const command = world.locus('run', ...args);
  await world.agent.started();
  const connection = await Connection.connect({ address: `127.0.0.1:${world.engine().port}` });
  connections.push(connection);
  const service = connection.workflowService;
  const history = async (execution: object) =>
    (await service.getWorkflowExecutionHistory({ namespace, execution })).history!.events!;
  const describe = (execution: object) => service.describeWorkflowExecution({ namespace, execution });
  const start = (workflowId: string, fields: object) =>
    service.startWorkflowExecution({
      namespace,
      workflowId,
      requestId: randomUUID(),
      workflowType: { name: 'runIssues' },
      taskQueue: { name: 'locus' },
      ...fields,
    });
  const closed = (execution: object) =>
    until(async () => (await describe(execution)).workflowExecutionInfo!.closeTime);
  return { world, command, finish: held.open, service, history, describe, start, closed };
}

function textOf(value: unknown): string {
  if (value instanceof Uint8Array || Buffer.isBuffer(value)) return Buffer.from(value).toString('latin1');
  return typeof value === 'object' && value ? Object.values(value).map(textOf).join('\n') : String(value);
}

isolatedTest(
  'a client without the key reads nothing, and its messages and answers wedge no run',
  async () => {
    const { world, command, finish, service, history, describe, start } = await midRun();
    const events = [...(await history(run)), ...(await history(job))];
    const signals = events.flatMap((event) => event.workflowExecutionSignaledEventAttributes?.input ?? []);
    const results = events.flatMap((event) => event.activityTaskCompletedEventAttributes?.result ?? []);
    const inputs = [undefined, ...strays.map((stray) => ({ payloads: [stray] })), ...signals];
    for (const workflowExecution of [run, job])
      for (const signalName of ['jobToRun', 'runToJob', '__temporal_other'])
        for (const input of inputs)
          await service.signalWorkflowExecution({ namespace, workflowExecution, signalName, input });
    for (const args of inputs.slice(0, 5)) {
      const { outcome } = await service.updateWorkflowExecution({
        namespace,
        workflowExecution: run,
        waitPolicy: { lifecycleStage: 3 },
        request: { meta: { updateId: randomUUID() }, input: { name: 'steer', args } },
      });
      expect(outcome?.failure).toBeTruthy();
    }

    const { memo } = (await describe(run)).workflowExecutionInfo!;
    for (const [index, row] of [...strays, memo!.fields!.row].entries())
      await start(`${run.workflowId}${index}`, { memo: { fields: { row } }, taskQueue: { name: 'theirs' } });

    // It answers for the agent: with nothing, with plain text, and with an earlier activity's answer.
    const answered = new Set();
    for (const result of [undefined, { payloads: [strays[2]] }, results.at(-1)]) {
      const { activityId } = await until(async () =>
        (await describe(job)).pendingActivities.find(
          (one) => one.state === 2 && !answered.has(one.activityId),
        ),
      ).then((activity) => activity!);
      answered.add(activityId);
      await service.respondActivityTaskCompletedById({ namespace, ...job, activityId, result });
    }
    finish();

    expect((await command).exitCode).toBe(0);
    expect(world.agent.calls).toHaveLength(1);
    expect(world.filesOn('locus/issue-1')).toContain('hidden-file.txt');
    const listed = await world.locus('runs', '--json');
    expect(listed.stderr).toBe('');
    expect(JSON.parse(listed.stdout).runs).toHaveLength(1);
    const seen = textOf([await history(run), await history(job), await describe(run)]);
    expect(seen).toContain('callAgent');
    expect(seen).not.toMatch(/hidden/i);
    expect(seen).not.toContain(world.root);
  },
);

isolatedTest('what it copies from a history executes nothing, also after it terminates the run', async () => {
  const { world, command, finish, service, history, start, closed } = await midRun();
  const [runEvents, jobEvents] = [await history(run), await history(job)];
  const inputOf = (events: typeof runEvents) => events[0].workflowExecutionStartedEventAttributes!.input;
  await service.terminateWorkflowExecution({
    namespace,
    workflowExecution: run,
    reason: 'Too\n\u001B[2Jlarge',
  });
  await Promise.all([command, closed(job)]);
  expect((await command).stdout).toContain('The run was terminated in Temporal: "Too large".');
  // The agent is still held, so it ends only if it is stopped.
  await world.agent.calls[0].ended;
  finish();
  const [worktree] = world.worktrees();
  rmSync(worktree, { recursive: true });

  for (const [workflowId, input] of [
    [run.workflowId, inputOf(runEvents)],
    [`${run.workflowId}0`, inputOf(runEvents)],
    [`${run.workflowId}1`, undefined],
  ] as const) {
    await start(workflowId, { input });
    await closed({ workflowId });
    await closed(job);
  }

  // It plays the job's workflow itself, and orders the job's own activities from Locus's worker.
  const taskQueue = { name: 'theirs' };
  await start(job.workflowId, { taskQueue });
  const { taskToken } = await connections[0].withDeadline(Date.now() + 60_000, () =>
    service.pollWorkflowTaskQueue({ namespace, taskQueue }),
  );
  const commands = jobEvents
    .flatMap((event) => event.activityTaskScheduledEventAttributes ?? [])
    .map(({ activityId, activityType, input, startToCloseTimeout }) => ({
      commandType: 1,
      scheduleActivityTaskCommandAttributes: {
        activityId,
        activityType,
        input,
        startToCloseTimeout,
        taskQueue: { name: 'locus' },
      },
    }));
  await service.respondWorkflowTaskCompleted({ namespace, taskToken, commands });
  await until(
    async () =>
      (await history(job)).filter((event) => event.activityTaskCompletedEventAttributes).length ===
      commands.length,
  );
  await service.terminateWorkflowExecution({ namespace, workflowExecution: job });

  expect(commands).toHaveLength(2);
  expect(existsSync(worktree) && readdirSync(worktree)).toBe(false);
  expect(world.agent.calls).toHaveLength(1);

  // Nor does a workflow of its own, under the run's id, keep the user from starting again.
  await start(run.workflowId, { taskQueue });
  expect((await world.locus('run', '1', '--take-over')).exitCode).toBe(0);
});

isolatedTest('a web page gets nothing from any port of the server', async () => {
  const { world, history } = await midRun();
  const { stdout } = await execa('ss', ['-Hltnp']);
  const ports = stdout
    .split('\n')
    .filter((row) => row.includes(`pid=${world.pidOf('server')},`))
    .map((row) => /127\.0\.0\.1:(\d+)/.exec(row)![1]);
  const workflows = (port: string) => `http://127.0.0.1:${port}/api/v1/namespaces/default/workflows`;
  const headers = { origin: 'http://localhost:3000', 'content-type': 'text/plain' };
  const body = JSON.stringify({ workflowType: { name: 'runIssues' }, taskQueue: { name: 'locus' } });
  const answers = await Promise.all(
    ports
      .flatMap((port) => [
        fetch(workflows(port), { headers }),
        fetch(`${workflows(port)}/from-a-page`, { method: 'POST', headers, body }),
      ])
      .map((request) => request.then((response) => response.text()).catch(() => '')),
  );

  expect(ports.length).toBeGreaterThan(1);
  expect(answers.join('')).not.toContain('acme');
  await expect(history({ workflowId: 'from-a-page' })).rejects.toThrow(/not found/i);
});

isolatedTest(
  'a run whose history is nearly full starts no more jobs, and a new run does the rest',
  async () => {
    const { world, command, finish, service } = await midRun(
      { issues: numbered(2, { milestone: 'Launch' }) },
      ['--sprint', 'Launch'],
    );
    const workflowExecution = { workflowId: 'locus/github.com/acme/app/run/sprint-launch' };
    const input = { payloads: [payload({ encoding: 'binary/locus-v1' }, 'x'.repeat(1_950_000))] };
    for (let sent = 0; sent < 21; sent++) {
      await service.signalWorkflowExecution({ namespace, workflowExecution, signalName: 'jobToRun', input });
      // Temporal itself bounds what waits for one task.
      await until(
        async () =>
          !(await service.describeWorkflowExecution({ namespace, execution: workflowExecution }))
            .pendingWorkflowTask,
      );
    }
    finish();

    expect(await command).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('has filled the room'),
    });
    expect(world.filesOn('locus/sprint-launch')).toContain('hidden-file.txt');
    expect(world.agent.calls).toHaveLength(1);

    world.agent.script((call) => call.write('rest.txt', 'work'));
    expect((await world.locus('runs', 'stop')).exitCode).toBe(0);
    expect((await world.locus('run', '--sprint', 'Launch')).exitCode).toBe(0);
    expect(world.agent.calls.map(world.issueOf)).toEqual([1, 2]);
    expect(world.github.pullRequests).toMatchObject([{ draft: false }]);
  },
);
