import type { TitledPullRequest } from '../../adapters/github/managed-pull-requests.ts';
import type { Entry } from '../../domain/memory/entry.ts';
import type { RunRow } from '../../domain/run-row.ts';
import { count, oneLine, paragraphs } from '../../domain/text.ts';
import { listRunRows } from './run-list.ts';
import { renderSprints, type SprintRow } from './sprint.ts';
import { table } from './table.ts';

export interface Status {
  runs: RunRow[];
  sprints: SprintRow[];
  pullRequests: TitledPullRequest[];
  draftPlans: string[];
  uncommittedMemory: Entry[];
  /** Why GitHub's part is missing. */
  unavailable?: string;
}

export interface Need {
  what: string;
  next: string;
}

function needOf({ id, status, reason = '' }: RunRow): Need[] {
  if (status === 'running') return [];
  if (status === 'approval')
    return [{ what: `Run ${id} waits for approval.`, next: `locus runs attach ${id}` }];
  const next = `locus runs ${status === 'failed' ? 'show' : 'resume'} ${id}`;
  return [
    { what: `Run ${id} ${status === 'failed' ? 'waits' : 'is paused'}: ${oneLine(reason, 300)}`, next },
  ];
}

export function needsOf({ runs, pullRequests, draftPlans, uncommittedMemory: { length } }: Status): Need[] {
  const entries = count(length, 'memory entry is', 'memory entries are');
  return [
    ...runs.flatMap(needOf),
    ...draftPlans.map((id) => ({ what: `Plan ${id} waits for approval.`, next: `locus plan show ${id}` })),
    ...pullRequests
      .filter(({ draft }) => !draft)
      .map(({ number, url }) => ({ what: `Pull request #${number} is ready for review.`, next: url })),
    ...(length > 0
      ? [{ what: `${entries} not committed.`, next: 'git add .locus/memory && git commit' }]
      : []),
  ];
}

function section(title: string, body: string | false): string | false {
  return body && `${title}\n${body.replaceAll(/^/gm, '  ')}`;
}

export function renderStatus(status: Status & { needs: Need[] }): string {
  const { needs, runs, sprints, pullRequests, uncommittedMemory, unavailable } = status;
  const pulls = pullRequests.map(({ number, draft, title }) => [
    `#${number}`,
    draft ? 'draft' : 'ready',
    title,
  ]);
  return paragraphs(
    section('Needs you', needs.map(({ what, next }) => `${what}\n  ${next}`).join('\n')) ||
      'Nothing needs you.',
    section('Open runs', runs.length > 0 && listRunRows(runs)) || 'No run is open.',
    section('Sprints', renderSprints(sprints)),
    section('Pull requests', table(pulls)),
    section(
      'Memory not yet committed',
      table(uncommittedMemory.map(({ category, title }) => [category, title])),
    ),
    unavailable && `Sprints and pull requests are not shown. ${unavailable}`,
  );
}
