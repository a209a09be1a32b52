import type { RunView } from './run-view.ts';

/** Work of a run, as two commits: what has landed on a lane, or what a job has that has not. */
export interface Work {
  lane: string;
  /** Set for work that has not landed. */
  job?: string;
  from: string;
  to: string;
}

/** A file that a run made, changed or removed. */
export interface Output extends Work {
  path: string;
  change: 'created' | 'changed' | 'renamed' | 'deleted';
}

export function workOf({ lanes, jobs }: RunView): Work[] {
  return [
    ...lanes.flatMap(({ id, start, head }) => (head ? { lane: id, from: start, to: head } : [])),
    ...jobs.flatMap(({ id, lane, checkpoint }) =>
      checkpoint && !checkpoint.landed ? { lane, job: id, from: checkpoint.base, to: checkpoint.commit } : [],
    ),
  ];
}

const viewable = new Set(
  [
    'txt md markdown rst log csv tsv json jsonl yaml yml toml diff patch pdf rtf docx xlsx pptx odt ods odp',
    'html htm css svg png jpg jpeg gif webp avif heic bmp tiff ico mp3 wav flac ogg m4a mp4 mov webm',
    'c h cc cpp hpp cs go rs java kt swift ts tsx jsx vue svelte sql graphql proto',
  ].flatMap((line) => line.split(' ')),
);

/** Systems run too many types of file to list them, so a type is opened only if it is known to be shown. */
export function isViewable(path: string): boolean {
  return viewable.has(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? '');
}
