import { quoteModelText } from '../posts.ts';
import { count, keepStart, oneLine, paragraphs } from '../text.ts';
import {
  type EarlierFinding,
  type Finding,
  renderFinding,
  repeats,
  type ReviewAnswer,
  severities,
} from './findings.ts';
import { type FilePatch, shownLines } from './patch.ts';

export interface InlineComment {
  path: string;
  line: number;
  startLine?: number;
  body: string;
}

export interface Review {
  body: string;
  comments: InlineComment[];
  /** New findings and unmet criteria, wherever they went. */
  points: number;
  /** Whether the body holds any of them. */
  open: boolean;
}

export interface ReviewSetting {
  /** The whole pull request's, which is what GitHub anchors comments in. */
  patches: FilePatch[];
  earlier: EarlierFinding[];
  skipped: string[];
}

/** What the findings in a body may take together, of GitHub's 65,536 characters. */
const bodyRoom = 40_000;
const inlineRoom = 20_000;

function anchor(finding: Finding, patches: FilePatch[]): InlineComment | undefined {
  const { path, line } = finding;
  const file = patches.find((patch) => patch.path === path);
  if (!file || line === null) return undefined;
  const startLine = finding.startLine ?? line;
  const fits = shownLines(file).some(
    ([first, last]) => first <= startLine && startLine <= line && line <= last,
  );
  if (!fits) return undefined;
  const body = renderFinding(finding, true, inlineRoom);
  return { path, line, body, startLine: startLine < line ? startLine : undefined };
}

function withCurrentPath(finding: Finding, patches: FilePatch[]): Finding {
  const path = finding.path.replace(/^\.\//, '');
  const file = patches.find((one) => one.path === path) ?? patches.find((one) => one.renamedFrom === path);
  return { ...finding, path: file?.path ?? path };
}

function list(title: string, items: string[], room: number): string | false {
  const lines = items.map((item) => `- ${quoteModelText(oneLine(item, 500))}`);
  return items.length > 0 && `### ${title}\n\n${keepStart(lines.join('\n'), room)}`;
}

/** Turns an answer into one review. A finding that GitHub could not anchor goes into the body, so none is lost. */
export function composeReview(answer: ReviewAnswer, { patches, earlier, skipped }: ReviewSetting): Review {
  const fresh = answer.findings
    .map((finding) => withCurrentPath(finding, patches))
    .filter((finding) => !earlier.some((other) => repeats(finding, other)))
    .toSorted((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity));
  const anchors = fresh.map((finding) => anchor(finding, patches));
  const elsewhere = fresh.filter((_, index) => !anchors[index]);
  const room = Math.max(0, Math.floor(bodyRoom / elsewhere.length / 2) - 150);
  const repeated = answer.findings.length - fresh.length;
  const tally = `**Locus found ${count(fresh.length, 'new finding')}.**`;
  return {
    body: paragraphs(
      repeated > 0 ? `${tally} It left out ${repeated} that had been raised before.` : tally,
      quoteModelText(keepStart(answer.summary, 5000)),
      list('Unmet acceptance criteria', answer.unmetCriteria, 10_000),
      elsewhere.length > 0 && '### Findings with no line in the diff',
      ...elsewhere.map((finding) => renderFinding(finding, false, room)),
      list('Skipped as generated', skipped, 3000),
    ),
    comments: anchors.filter((comment) => comment !== undefined),
    points: fresh.length + answer.unmetCriteria.length,
    open: elsewhere.length + answer.unmetCriteria.length > 0,
  };
}

/** A review as a terminal shows it. */
export function renderReview({ body, comments }: Review): string {
  return paragraphs(body, ...comments.map(({ path, line, body: text }) => `${path}:${line}\n${text}`));
}
