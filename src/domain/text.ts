/** A slice that keeps no half of an emoji, which would not be valid Unicode. */
function slice(text: string, start: number, end?: number): string {
  return text.slice(start, end).replaceAll(/^\p{Cs}|\p{Cs}$/gu, '');
}

/** Keeps the start of a text, and says how much is missing. */
export function keepStart(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${slice(text, 0, limit)}\n[… ${text.length - limit} more characters cut]`;
}

/** Keeps the end of a text, where a command says what went wrong. */
export function keepEnd(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `[… ${text.length - limit} earlier characters cut]\n${slice(text, -limit)}`;
}

export function oneLine(text: string, limit = 200): string {
  const line = text.replaceAll(/\s+/g, ' ').trim();
  return line.length <= limit ? line : `${slice(line, 0, limit - 1)}…`;
}

/** A Markdown code block that the text cannot close. */
export function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** One line for a place that shows it now as Markdown and now as it is, as Temporal's UI does with a summary. */
export function plainSummary(text: string): string {
  const line = oneLine(text);
  return /[<[*_`~&\\]|:\/\/|www\./.test(line) ? `\`${line.replaceAll('`', "'")}\`` : line;
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** The first few names, and how many more there are. */
export function listSome(names: string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** Removes escape sequences and other control characters, so that text stays text in a terminal. */
export function inert(text: string): string {
  // oxlint-disable-next-line no-control-regex
  return text.replaceAll(/\u001B\[[0-?]*[ -/]*[@-~]|[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, '');
}

export function describeDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  return `${Math.floor(seconds / 3600)}h ${Math.floor((seconds % 3600) / 60)}m`;
}
