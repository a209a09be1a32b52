import { activityOf, searchActivity } from '../../src/cli/views/activity.ts';
import { describeDoing } from '../../src/cli/views/job.ts';
import { isViewable, workOf } from '../../src/domain/outputs.ts';
import { pickRun } from '../../src/domain/run-reference.ts';
import { foldEvents } from '../../src/domain/run-view.ts';
import { timelineOf } from '../../src/domain/timeline.ts';

const job = (id: string, dependsOn: string[] = [], more = {}) => {
  return { id, title: id, lane: 'main', access: 'write', dependsOn, route: { provider: 'claude' }, ...more };
};
const planned = (...jobs: object[]) => ({ type: 'planned', at: 0, jobs, lanes: [] });
const attempt = (id: string, from: number, to: number, status = 'landed') => [
  { type: 'job-started', job: id, at: from, attempt: 1 },
  { type: 'job-ended', job: id, at: to, status, summary: '' },
];

test('a run is named by the start of its id, an issue or "last"', () => {
  const runs = [
    { id: 'rab00001', issues: [] },
    { id: 'rab00002', issues: [7] },
    { id: 'rc000003', issues: [7] },
  ];
  const picked = [undefined, 'last', ' #7 ', 'RC'].map((name) => pickRun(runs, name).id);
  expect(picked).toEqual(['rab00001', 'rab00001', 'rab00002', 'rc000003']);
  expect(() => pickRun(runs, 'rab')).toThrow('rab00001, rab00002');
  expect(() => pickRun(runs, '8')).toThrow('No run has worked on #8');
  for (const name of ['', '../x']) expect(() => pickRun(runs, name)).toThrow('is not a run');
});

test('the critical path is the longest chain in time, with every attempt counted', () => {
  const view = foldEvents([
    planned(job('a'), job('b'), job('c', ['a', 'b'])),
    ...attempt('a', 0, 50),
    ...attempt('b', 0, 30, 'failed'),
    ...attempt('b', 50, 80),
    ...attempt('c', 80, 100),
  ]);
  expect(timelineOf(view, 100)).toMatchObject([
    { critical: false },
    { critical: true, durationMs: 60, spans: [{ to: 0.3 }, { from: 0.5 }] },
    { critical: true },
  ]);
});

test('activity is found by the model and member that had the job at the time, by event and by fallback', () => {
  const digest = [{ type: 'reasoning', text: 'The parser first.' }];
  const spend = { calls: 1, tokens: 0, costUsd: 0, unpriced: 0, agentMs: 0 };
  const result = { digest, model: 'opus', end: { kind: 'answered' }, subagents: 0 };
  const activity = activityOf([
    { type: 'note', at: 0, tag: 'fallback', text: 'Asking boss' },
    planned(job('a', [], { member: 'lead' })),
    { type: 'call', at: 1, job: 'a', route: { provider: 'claude' }, spend, result },
    planned(job('a', [], { member: 'spare', route: { provider: 'codex' } })),
    { type: 'job-reset', at: 2, job: 'a', why: 'reassign' },
    { type: 'note', at: 3, job: 'a', tag: 'recovery', text: 'It crashed.' },
  ]);
  const found = (query: string) => searchActivity(activity, query).map(({ event }) => event);
  expect(['Fallback', 'opus', 'spare codex', 'parser'].map(found)).toEqual([
    ['fallback'],
    ['reasoning', 'call'],
    ['job-reset', 'recovery'],
    ['reasoning'],
  ]);
});

test("a job that waits says so, though its own older step is read after the run's word", () => {
  const view = foldEvents([
    planned(job('a')),
    { type: 'job-started', at: 1, job: 'a', attempt: 1 },
    { type: 'step', at: 3, job: 'a', step: 'wait', detail: 'Usage limit' },
    { type: 'step', at: 2, job: 'a', step: 'agent' },
  ]);
  expect(describeDoing(view.jobs[0], view)).toBe('Waiting: Usage limit');
});

test('work that has not landed is an output too, and only types that are shown are opened', () => {
  const checkpoint = (id: string) => ({ type: 'checkpoint', at: 0, job: id, base: 'base', commit: id });
  const view = foldEvents([
    planned(job('a'), job('b')),
    checkpoint('a'),
    checkpoint('b'),
    ...attempt('a', 0, 1),
    ...attempt('b', 0, 1, 'failed'),
  ]);
  expect(workOf(view)).toEqual([{ lane: 'main', job: 'b', from: 'base', to: 'b' }]);
  const names = ['a.PDF', 'a.md', 'a.command', 'a.desktop', 'a.py', 'a.png.jar', 'md', 'a.md/run'];
  expect(names.filter(isViewable)).toEqual(['a.PDF', 'a.md']);
});
