/** What Temporal's UI can filter runs by. These are not encrypted, and a shared server need not have them. */
export const searchAttributes = {
  repository: { name: 'LocusRepository', type: 'KEYWORD' },
  kind: { name: 'LocusKind', type: 'KEYWORD' },
  status: { name: 'LocusStatus', type: 'KEYWORD' },
} as const;
