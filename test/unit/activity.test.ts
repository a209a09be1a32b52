import { once } from 'node:events';
import { MockActivityEnvironment } from '@temporalio/testing';
import { DefaultLogger } from '@temporalio/worker';
import { activity } from '../../src/activities/activity.ts';
import { LocusError, TransientError } from '../../src/domain/errors.ts';
import { gate } from '../support/worlds.ts';

const attempt = (activityId: string, number = 1, client?: any) =>
  new MockActivityEnvironment(
    { activityId, attempt: number },
    { logger: new DefaultLogger('ERROR', () => {}), client },
  );

test('work that Temporal gives up on goes on, and the next attempt gets its result', async () => {
  const finishes: ((result: string) => void)[] = [];
  const slow = activity(() => new Promise<string>((resolve) => finishes.push(resolve)));
  const first = attempt('slow');
  const lost = first.run(slow);
  await new Promise((resolve) => first.once('heartbeat', resolve));
  first.cancel('NOT_FOUND', { notFound: true });
  await expect(lost).rejects.toThrow('NOT_FOUND');

  finishes[0]('done');
  expect(await attempt('slow', 2).run(slow)).toBe('done');
  expect(finishes).toHaveLength(1);
});

test('work that no attempt waits for outlasts an outage, and stops once its workflow has closed', async () => {
  const answers = [new Error('unavailable'), 'RUNNING', 'TERMINATED'];
  const describe = async () => {
    const name = answers.shift();
    if (name instanceof Error) throw name;
    return { status: { name } };
  };
  const within = (_, ask) => ask();
  const client = {
    withDeadline: within,
    withAbortSignal: within,
    workflow: { getHandle: () => ({ describe }) },
  };
  const stopped = gate();
  const first = attempt('orphan', 1, client);
  const lost = first.run(activity(({ signal }) => once(signal, 'abort').then(stopped.open)));
  await once(first, 'heartbeat');
  first.cancel('NOT_FOUND', { notFound: true });
  await expect(lost).rejects.toThrow('NOT_FOUND');

  await stopped.opened;
  expect(answers).toEqual([]);
});

test('only a passing fault is retried, and after the wait that it names', async () => {
  const failing = (error: Error) => attempt(error.message).run(activity(() => Promise.reject(error)));

  await expect(failing(new TransientError('offline', 2000))).rejects.toMatchObject({
    nonRetryable: false,
    nextRetryDelay: 2000,
  });
  await expect(failing(new LocusError('logged out'))).rejects.toMatchObject({
    nonRetryable: true,
    message: 'logged out',
  });
});
