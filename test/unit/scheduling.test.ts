import fc from 'fast-check';
import {
  connectedGroups,
  criticalPath,
  findCycle,
  mermaid,
  topologicalOrder,
} from '../../src/domain/graph.ts';
import { advanceQueue, type MergeQueue, type QueueMove } from '../../src/domain/merge-queue.ts';
import { jobsToStart, type Standing } from '../../src/domain/scheduler.ts';

const seeded = { seed: 20_270_102, numRuns: 300 };
const edges = fc.array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 25 });
const anyGraph = edges.map((rows) =>
  rows.map((row, i) => ({ id: `j${i}`, dependsOn: row.map((n) => `j${n % rows.length}`) })),
);
const acyclic = edges.map((rows) =>
  rows.map((row, i) => ({ id: `j${i}`, dependsOn: i ? row.map((n) => `j${n % i}`) : [] })),
);

test('a graph has either an order or a real cycle', () => {
  fc.assert(
    fc.property(anyGraph, (graph) => {
      const cycle = findCycle(graph) ?? [];
      const order = topologicalOrder(graph);
      const dependsOn = (id: string) => graph.find((node) => node.id === id)!.dependsOn;
      expect(cycle.length > 0).toBe(order.length < graph.length);
      for (const [i, id] of cycle.entries()) expect(dependsOn(id)).toContain(cycle[(i + 1) % cycle.length]);
      for (const [i, id] of order.entries())
        expect(order.slice(0, i)).toEqual(expect.arrayContaining(dependsOn(id)));
    }),
    seeded,
  );
});

test('no dependency crosses a group, and the critical path is a longest chain', () => {
  fc.assert(
    fc.property(acyclic, (graph) => {
      const groups = connectedGroups(graph);
      expect(groups.flat()).toHaveLength(graph.length);
      for (const group of groups) {
        expect(group.map(({ id }) => id)).toEqual(
          expect.arrayContaining(group.flatMap(({ dependsOn }) => dependsOn)),
        );
      }
      const depths = new Map<string, number>();
      for (const { id, dependsOn } of graph)
        depths.set(id, 1 + Math.max(0, ...dependsOn.map((other) => depths.get(other)!)));
      expect(criticalPath(graph)).toHaveLength(Math.max(...depths.values()));
    }),
    seeded,
  );
});

test('a title stays text in Mermaid', () => {
  expect(mermaid([{ id: '1', dependsOn: [], label: '"] --> <b>' }])).toBe(
    'graph LR\n  n0["#34;#93; --#62; #60;b#62;"]',
  );
});

test('the longest remaining path starts first', () => {
  const jobs = [
    { id: 'short', dependsOn: [] },
    { id: 'long', dependsOn: [] },
    { id: 'after', dependsOn: ['long'] },
  ];
  expect(jobsToStart(jobs, () => 'waiting', 1)).toEqual([jobs[1]]);
});

test('dependencies and slots are respected, no slot idles while a job is ready, and each job runs once', () => {
  fc.assert(
    fc.property(acyclic, fc.integer({ min: 1, max: 5 }), fc.infiniteStream(fc.nat()), (jobs, slots, dice) => {
      const standing = new Map<string, Standing>(jobs.map(({ id }) => [id, 'waiting']));
      const having = (wanted: Standing) => jobs.filter(({ id }) => standing.get(id) === wanted);
      const ready = () =>
        having('waiting').filter(({ dependsOn }) => dependsOn.every((id) => standing.get(id) === 'finished'));
      for (;;) {
        for (const job of jobsToStart(jobs, (id) => standing.get(id)!, slots - having('running').length)) {
          expect(ready()).toContain(job);
          standing.set(job.id, 'running');
        }
        const running = having('running');
        expect(running.length).toBe(Math.min(slots, running.length + ready().length));
        if (running.length === 0) break;
        standing.set(
          running[dice.next().value % running.length].id,
          dice.next().value % 8 ? 'finished' : 'stuck',
        );
      }
    }),
    seeded,
  );
});

test('no commit lands that was not verified on its parent, and each job lands at most once', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 8 }), fc.infiniteStream(fc.nat()), (size, dice) => {
      const roll = (sides: number): number => dice.next().value % sides;
      let queue: MergeQueue = { head: 'base', entries: [] };
      let head = 'base';
      let commits = 0;
      const verifiedOn = new Map<string, string>();
      const landed: string[] = [];
      const jobs = Array.from({ length: size }, (_, i) => ({
        id: `j${i}`,
        next: 'join',
        onto: '',
        candidate: '',
        verdict: '',
      }));

      function move(change: QueueMove) {
        const result = advanceQueue(queue, change);
        queue = result.queue;
        for (const { job, verdict, commit } of result.verdicts) {
          jobs.find(({ id }) => id === job)!.verdict = verdict;
          if (!commit) continue;
          expect(verifiedOn.get(commit)).toBe(head);
          head = commit;
          landed.push(job);
        }
        expect(queue.head).toBe(head);
      }

      // Each job goes through its steps as the workflow does, at its own pace, and may fail or quit at any time.
      for (let turns = 0; jobs.some(({ next }) => next !== 'gone'); turns++) {
        expect(turns).toBeLessThan(20_000);
        const job = jobs[(turns + roll(size)) % size];
        const place = queue.entries.find((entry) => entry.job === job.id)?.onto;
        if (job.next === 'gone') continue;
        if (job.verdict === 'landed' || roll(60) === 7) {
          job.next = 'gone';
          move({ type: 'leave', job: job.id });
        } else if (job.next === 'join') {
          Object.assign(job, { next: 'place', verdict: '' });
          move({ type: 'join', job: job.id });
        } else if (job.next === 'place' && (place ?? job.verdict)) {
          Object.assign(job, { next: 'replay', onto: place ?? head });
        } else if (job.next === 'replay') {
          Object.assign(job, { next: 'check', candidate: roll(6) === 3 ? job.onto : `c${++commits}` });
          move({ type: 'replayed', job: job.id, candidate: job.candidate });
        } else if (job.next === 'check') {
          const passed = job.candidate !== job.onto && roll(4) !== 3;
          if (passed) verifiedOn.set(job.candidate, job.onto);
          job.next = 'verdict';
          move({ type: 'checked', job: job.id, passed });
        } else if (job.next === 'verdict' && job.verdict) {
          job.next = 'join';
        }
      }
      expect(new Set(landed).size).toBe(landed.length);
      expect(queue.entries).toEqual([]);
    }),
    seeded,
  );
});
