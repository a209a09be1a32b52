export const priorities = ['critical', 'high', 'medium', 'low'] as const;
export const issueTypes = ['feature', 'bug', 'chore', 'refactor', 'docs'] as const;
export const issueStatuses = ['queued', 'in-progress', 'in-review', 'done', 'failed'] as const;

export type Priority = (typeof priorities)[number];
export type IssueType = (typeof issueTypes)[number];
/** Where Locus is with an issue, as its `locus:` label shows. */
export type IssueStatus = (typeof issueStatuses)[number];

export const managedLabel = 'agent:managed';

export const standardLabels: Readonly<Record<string, { color: string; description: string }>> = {
  'p:critical': { color: 'b60205', description: 'Before everything else' },
  'p:high': { color: 'd93f0b', description: 'High priority' },
  'p:medium': { color: 'fbca04', description: 'Medium priority' },
  'p:low': { color: 'c2e0c6', description: 'Low priority' },
  'type:feature': { color: 'a2eeef', description: 'New behaviour' },
  'type:bug': { color: 'd73a4a', description: 'Wrong behaviour' },
  'type:chore': { color: 'cfd3d7', description: 'Upkeep' },
  'type:refactor': { color: 'd4c5f9', description: 'Same behaviour, better code' },
  'type:docs': { color: '0075ca', description: 'Documentation' },
  'locus:queued': { color: 'c5def5', description: 'Waiting for Locus' },
  'locus:in-progress': { color: '1d76db', description: 'Locus is working on it' },
  'locus:in-review': { color: '5319e7', description: 'Its pull request is open' },
  'locus:done': { color: '0e8a16', description: 'Locus has finished it' },
  'locus:failed': { color: 'b60205', description: 'Locus could not finish it' },
  'locus:auto': { color: '006b75', description: 'For `locus watch` to pick up' },
  [managedLabel]: { color: 'bfd4f2', description: 'Managed by Locus' },
};

const priorityLabel = (priority: Priority): string => `p:${priority}`;
const typeLabel = (type: IssueType): string => `type:${type}`;
export const statusLabel = (status: IssueStatus): string => `locus:${status}`;
export const orderLabel = (order: number): string => `order:${order}`;

/** GitHub takes label names in any case. */
export function hasLabel(labels: readonly string[], name: string): boolean {
  return labels.some((label) => label.toLowerCase() === name.toLowerCase());
}

export function priorityOf(labels: readonly string[]): Priority | undefined {
  return priorities.find((priority) => hasLabel(labels, priorityLabel(priority)));
}

export function typeOf(labels: readonly string[]): IssueType | undefined {
  return issueTypes.find((type) => hasLabel(labels, typeLabel(type)));
}

export function statusOf(labels: readonly string[]): IssueStatus | undefined {
  return issueStatuses.findLast((status) => hasLabel(labels, statusLabel(status)));
}

/** The lowest `order:N`. */
export function orderOf(labels: readonly string[]): number | undefined {
  const orders = labels.flatMap((label) => /^order:\s*(\d+)$/i.exec(label)?.[1] ?? []).map(Number);
  return orders.length > 0 ? Math.min(...orders) : undefined;
}

export function isOrderLabel(label: string): boolean {
  return orderOf([label]) !== undefined;
}

export interface Classification {
  type?: IssueType;
  priority?: Priority;
  status?: IssueStatus;
  order?: number;
}

export function labelsFor({ type, priority, status, order }: Classification): string[] {
  return [
    type && typeLabel(type),
    priority && priorityLabel(priority),
    status && statusLabel(status),
    order !== undefined && orderLabel(order),
  ].filter((label) => typeof label === 'string');
}

/** The labels that must go when `labels` come: an issue has one type, one priority and one status. */
export function replacedBy(labels: readonly string[]): string[] {
  return [issueTypes.map(typeLabel), priorities.map(priorityLabel), issueStatuses.map(statusLabel)]
    .filter((kind) => kind.some((label) => labels.includes(label)))
    .flatMap((kind) => kind.filter((label) => !labels.includes(label)));
}
