import { fenced, keepStart } from './text.ts';

export const limits = { title: 256, body: 65_536, label: 50 } as const;

// Only a post's last line counts, so that a marker that is quoted in a post marks nothing.
const marker = /(?:^|\n)<!-- locus:(\S+) -->\s*$/;

/** Ends a post with a hidden marker, by which Locus knows it again. */
export function withMarker(body: string, key: string): string {
  return `${body}\n\n<!-- locus:${encodeURIComponent(key)} -->`;
}

/** The key in a post's marker, as it is written there. */
export function markerOf(body: string): string | undefined {
  return marker.exec(body)?.[1];
}

/** Whether Locus made a post: the one with `key`, or any. */
export function hasMarker(body: string, key?: string): boolean {
  const found = markerOf(body);
  return key === undefined ? found !== undefined : found === encodeURIComponent(key);
}

export function withoutMarker(body: string): string {
  return body.replace(marker, '').trimEnd();
}

/** Cuts the end off a body that GitHub would refuse, and keeps its marker. */
export function fitBody(body: string): string {
  if (body.length <= limits.body) return body;
  const ending = marker.exec(body)?.[0] ?? '';
  const roomForNotice = 50;
  return keepStart(body, limits.body - ending.length - roomForNotice) + ending;
}

const closingKeyword =
  /(?<![a-z\d])(close[sd]?|fix(?:e[sd])?|resolve[sd]?)([\s:*_[\\]{1,20})(?=(?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d|GH-\d|<?https?:\/\/\S{1,200}\/(?:issues|pull)\/\d)/gi;
const codeBlock = /^([ \t]*)(`{3,}(?=[^`\n]*$)|~{3,}(?!~))(.*)\n?([^]*?)(?:^[ \t]*\2[`~]*[ \t]*$|$(?![^]))/gm;
const activeInProse =
  /\\[\\`<]|(?<!`)(`{1,3})(?!`).{1,500}?(?<!`)\1(?!`)|[`<]|(?:\\|(?<![a-z\d/]))@[a-z\d](?:[\w/-]|\\?@)*/gi;

/** Turns "fixes #7", which would close that issue on a merge, into "fixes issue #7". */
export function closingNothing(text: string): string {
  return text.replaceAll(
    closingKeyword,
    (_, keyword: string, gap: string) => `${keyword}${gap.replaceAll('\\', '')}issue `,
  );
}

function quoteProse(prose: string): string {
  return prose.replaceAll(activeInProse, (found: string, span: string | undefined, at: number) => {
    if (found === '`' || found === '<') return `\\${found}`;
    if (span || !found.includes('@')) return found;
    // Backticks that touch would read as one longer run.
    const gap = (neighbour: string | undefined): string => (neighbour === '`' ? ' ' : '');
    return `${gap(prose[at - 1])}\`${found.replaceAll('\\', '')}\`${gap(prose[at + found.length])}`;
  });
}

/**
 * Keeps a model's Markdown readable, and from acting on GitHub: it closes no issue, mentions nobody, holds no
 * marker, and leaves no code block or HTML comment open to swallow what follows it.
 */
export function quoteModelText(text: string): string {
  const plain = closingNothing(text.replaceAll(/\r\n?|[\u2028\u2029]/g, '\n'));
  let quoted = '';
  let end = 0;
  for (const { 0: block, 1: indent = '', 3: info = '', 4: code = '', index } of plain.matchAll(codeBlock)) {
    const lines = code
      .split('\n')
      .map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
    quoted += quoteProse(plain.slice(end, index)) + fenced(lines.join('\n'), /[\w+#-]+/.exec(info)?.[0]);
    end = index + block.length;
  }
  return quoted + quoteProse(plain.slice(end));
}
