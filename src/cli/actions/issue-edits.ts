import { changeLabels } from '../../adapters/github/labels.ts';
import { type MilestoneWithMembers, readMilestone } from '../../adapters/github/milestones.ts';
import { createIssue, updateIssue } from '../../adapters/github/write-issues.ts';
import { dependencyLine } from '../../domain/dependencies.ts';
import { LocusError, TransientError, UsageError } from '../../domain/errors.ts';
import {
  type Classification,
  hasLabel,
  isOrderLabel,
  labelsFor,
  replacedBy,
  statusOf,
} from '../../domain/labels.ts';
import { limits } from '../../domain/posts.ts';
import { isSprint, nextOrder } from '../../domain/sprint.ts';
import { count, paragraphs } from '../../domain/text.ts';
import { checkLength, openGitHub, readNamedIssues } from '../github.ts';
import { type JsonOption, show, tell } from '../output.ts';
import { table } from '../views/table.ts';

interface Options extends JsonOption, Classification {
  sprint?: string;
}

/** A plain milestone becomes a sprint with its first queued issue, which is worth knowing before the next run. */
function warnIfPlain({ title, issues }: MilestoneWithMembers): void {
  const open = issues.filter(({ state }) => state === 'open');
  if (open.length === 0 || isSprint(issues)) return;
  tell(
    `"${title}" is now a sprint: \`locus run\` also takes the ${count(open.length, 'open issue')} that it had.`,
  );
}

export async function create(
  title: string,
  options: Options & { body?: string; dependsOn?: string[] },
): Promise<void> {
  checkLength('title', title, limits.title);
  const github = await openGitHub();
  const references = options.dependsOn
    ?.flatMap((list) => list.split(/[\s,]+/))
    .filter((word) => !/^(?:none|and|)$/i.test(word));
  const needed = references?.length ? await readNamedIssues(github, references) : [];
  const body = paragraphs(references && dependencyLine(needed.map(({ number }) => number)), options.body);
  if (body.trim()) checkLength('body', body, limits.body);
  const sprint = options.sprint === undefined ? undefined : await readMilestone(github, options.sprint);
  const labels = labelsFor({
    ...options,
    ...(sprint && { status: 'queued', order: nextOrder(sprint.issues) }),
  });

  const { issue, dropped } = await createIssue(github, {
    title,
    body,
    labels,
    milestone: sprint?.number,
  }).catch((error: unknown) => {
    if (!(error instanceof TransientError)) throw error;
    throw new LocusError(
      `${error.message} Look at \`locus issue list\` first: the issue may have been made.`,
    );
  });
  show(options, issue, ({ number, url }) => `Created #${number}: ${url}`);
  if (dropped.length > 0) tell(`GitHub left off ${dropped.join(', ')}, as it does without write access.`);
  else if (sprint) warnIfPlain(sprint);
}

export async function label(
  references: string[],
  options: Options & { add?: string[]; remove?: string[] },
): Promise<void> {
  const { add = [], remove = [] } = options;
  if (options.sprint === undefined && [...labelsFor(options), ...add, ...remove].length === 0) {
    throw new UsageError(
      'Say what to change, with --type, --priority, --status, --sprint, --add or --remove.',
    );
  }
  for (const name of add) checkLength('label', name, limits.label);
  const github = await openGitHub();
  const issues = await readNamedIssues(github, references);
  const sprint = options.sprint === undefined ? undefined : await readMilestone(github, options.sprint);
  const joining = sprint ? issues.filter(({ milestone }) => milestone?.number !== sprint.number) : [];
  const firstOrder = sprint && nextOrder(sprint.issues);

  const changes = issues.map((issue) => {
    const place = joining.indexOf(issue);
    const joins = place >= 0;
    const status = options.status ?? (joins && !statusOf(issue.labels) ? 'queued' : undefined);
    const wanted = labelsFor({
      ...options,
      status,
      order: joins && firstOrder ? firstOrder + place : undefined,
    });
    // A place in the sprint that it leaves means nothing in the one that it joins.
    const stale = joins ? issue.labels.filter((name) => isOrderLabel(name) && !hasLabel(wanted, name)) : [];
    return { id: issue.id, add: [...wanted, ...add], remove: [...replacedBy(wanted), ...stale, ...remove] };
  });
  await changeLabels(github, changes);
  for (const { number } of joining) await updateIssue(github, number, { milestone: sprint?.number });
  show(options, await readNamedIssues(github, references), (changed) =>
    table(
      changed.map(({ number, labels, milestone }) => [`#${number}`, milestone?.title, labels.join(', ')]),
    ),
  );
  if (sprint && joining.length > 0) warnIfPlain(sprint);
}

export async function close(
  references: string[],
  options: JsonOption & { reason: 'completed' | 'not-planned' },
): Promise<void> {
  const github = await openGitHub();
  const issues = await readNamedIssues(github, references);
  const reason = options.reason === 'completed' ? 'completed' : 'not_planned';
  for (const { number, state } of issues) {
    if (state === 'open') await updateIssue(github, number, { state: 'closed', state_reason: reason });
  }
  const results = issues.map(({ number, url, state }) => ({ number, url, changed: state === 'open' }));
  show(options, results, () =>
    results
      .map(({ number, changed }) => (changed ? `Closed #${number}.` : `#${number} is closed already.`))
      .join('\n'),
  );
}
