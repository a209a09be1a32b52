import { checkLogin } from '../../adapters/github/facts.ts';
import { listIssues } from '../../adapters/github/list-issues.ts';
import { listMilestones } from '../../adapters/github/milestones.ts';
import { type IssueStatus, labelsFor, type Priority } from '../../domain/labels.ts';
import { findSprint } from '../../domain/sprint.ts';
import { openGitHub, readNamedIssues } from '../github.ts';
import { type JsonOption, show, tell } from '../output.ts';
import { renderIssue, renderIssues } from '../views/issue.ts';

interface ListOptions extends JsonOption {
  sprint?: string;
  priority?: Priority;
  status?: IssueStatus;
  state: 'open' | 'closed' | 'all';
  label?: string[];
  mine?: boolean;
  limit: number;
}

export async function list(options: ListOptions): Promise<void> {
  const { sprint, priority, status, state, label = [], mine, limit } = options;
  const github = await openGitHub();
  const { issues, more } = await listIssues(github, {
    state,
    limit,
    labels: [...label, ...labelsFor({ status, priority })],
    milestone:
      sprint === undefined
        ? undefined
        : findSprint(sprint, await listMilestones(github, { all: true })).number,
    assignee: mine ? (await checkLogin(github)).viewer : undefined,
  });
  show(options, issues, () => renderIssues(issues) || 'No issues match.');
  if (more) tell(`These are the newest ${limit}. Raise --limit to see more.`);
}

export async function view(reference: string, options: JsonOption): Promise<void> {
  const [issue] = await readNamedIssues(await openGitHub(), [reference]);
  if (issue) show(options, issue, renderIssue);
}
