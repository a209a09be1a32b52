export interface PullRequest {
  id: string;
  number: number;
  url: string;
  /** The name of its branch. */
  head: string;
  draft: boolean;
  state: 'open' | 'closed' | 'merged';
}
