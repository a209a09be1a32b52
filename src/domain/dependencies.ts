import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { readReference } from './issue.ts';
import type { Repository } from './repository.ts';

/** A line as a reader sees it. `depth` counts the lists around it. */
interface Line {
  text: string;
  depth: number;
}

const phrase = String.raw`(?:depend(?:s|ent|ing)?[ _-]?(?:up)?on|blocked[ _-]?by)`;
const keyword = String.raw`(?:${phrase}|dependenc(?:y|ies)|depends|prerequisites?|requires)`;
const reference = String.raw`(?:https?://\S{1,200}?/(?:issues|pull)/|(?<![\w./-])(?:[\w.-]{1,100}/[\w.-]{1,100})?#|\bGH-)\d+\b`;
const leadingReference = String.raw`(?:(?:both|the|issues?|PRs?) ){0,2}${reference}`;

const anyKeyword = new RegExp(keyword, 'i');
const references = new RegExp(reference, 'gi');
const startsWithReference = new RegExp(`^${leadingReference}`, 'i');
/** `Depends on: …`, `Requires #3`, or the keyword alone as a heading. */
const field = new RegExp(
  String.raw`^${keyword}(?: issues?)?(?: ?[:|=–—-] ?|$| (?=${leadingReference}|none\b|nothing\W*$|\d+(?:,| and|$)))(.*)`,
  'i',
);
/** `… and it depends on #3`, unless that is denied. */
const sentence = new RegExp(
  String.raw`(?<!(?:not|n['’]t|never|no longer) (?:be )?)\b${phrase}(?:: ?(?=none\b)|:? (?=${leadingReference}))(.*)`,
  'i',
);
const none = /^(?:none\b(?! of)|(?:nothing|no dependencies|n\/a)\W*$)/i;
const otherSubject =
  /[.!?] |\b(?:see also|related|relates to|blocks|part of|but not|unlike)\b|\b(?:closes|fixes) #/i;
const markup = /<!--[^]*?(?:-->|$)|<(pre|code)\b[^]*?(?:<\/\1>|$)|<[^<>]*>/gi;
const range = /(?<![\w/])#(\d{1,9})(?:[-–]#?| ?(?:–|\.\.\.?|to|through) ?#)(\d{1,9})\b/g;
const longestRange = 200;
const bullet = /^[•·◦▪‣●–—]/;
const decoration = /^(?:\[[ x]\]|[^\p{L}\p{N}#]|#+(?=\p{L}))+/iu;

// The parser's time grows with the square of both emphasis and nesting, and anyone can write an issue.
const withoutEmphasis = { extensions: [{ disable: { null: ['attention'] } }] };
const emphasis = /\*|\b_{1,3}|_{1,3}\b/g;
const deepNesting = /^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){20}.*/gm;

function inlineText(node: Nodes): string {
  if (node.type === 'text') return node.value.replaceAll(emphasis, '');
  if (node.type === 'break' || (node.type === 'html' && /^<br\b/i.test(node.value))) return '\n';
  if (node.type === 'inlineCode') return startsWithReference.test(node.value) ? node.value : '…';
  if (node.type === 'link' && startsWithReference.test(node.url)) return `${node.url} `;
  return 'children' in node ? node.children.map(inlineText).join('') : '';
}

/** A code block has no children, and so gives no lines. */
function linesOf(node: Nodes, depth = 0): Line[] {
  if (node.type !== 'paragraph' && node.type !== 'heading' && node.type !== 'html') {
    const inner = node.type === 'list' ? depth + 1 : depth;
    return 'children' in node ? node.children.flatMap((child) => linesOf(child, inner)) : [];
  }
  return (node.type === 'html' ? node.value.replaceAll(markup, '') : inlineText(node))
    .normalize('NFKC')
    .split(/[\r\n]+/)
    .map((raw) =>
      raw
        .replaceAll(/~~[^~]*~~/g, '')
        .replaceAll(/\s+/g, ' ')
        .trim(),
    )
    .map((text) => ({ text: text.replace(decoration, ''), depth: bullet.test(text) ? depth + 1 : depth }));
}

/** The text after each keyword, and the lines that carry a declaration on. */
function* declarations(lines: Line[]): Generator<string> {
  let open: Line | undefined;
  for (const line of lines) {
    const rest = (field.exec(line.text) ?? sentence.exec(line.text))?.[1];
    if (rest !== undefined) {
      open = /(?:^|,|\band)$/.test(rest) ? line : undefined;
      yield rest;
    } else if (
      open &&
      (line.depth > open.depth || startsWithReference.test(line.text) || none.test(line.text))
    ) {
      yield line.text;
    } else {
      open = undefined;
    }
  }
}

function spellOut(whole: string, from: string, to: string): string {
  const length = Number(to) - Number(from) + 1;
  if (length < 2 || length > longestRange) return whole;
  return Array.from({ length }, (_, i) => `#${Number(from) + i}`).join(' ');
}

function referencesIn(declaration: string): string[] {
  const [text = ''] = declaration.replaceAll(range, spellOut).split(otherSubject, 1);
  const onlyNumbers = !/[^\d ,;&]/.test(text.replaceAll(/\band\b|\.$/gi, ''));
  return text.match(onlyNumbers ? /\d+/g : references) ?? [];
}

/** The issues of `repository` that a body depends on: undefined when it declares nothing, empty for `none`. */
export function parseDependencies(body: string, repository: Repository): number[] | undefined {
  if (!anyKeyword.test(body)) return undefined;
  const declared = [
    ...declarations(linesOf(fromMarkdown(body.replaceAll(deepNesting, ''), withoutEmphasis))),
  ];
  const numbers = declared
    .filter((text) => !none.test(text))
    .flatMap(referencesIn)
    .map((text) => readReference(text, repository))
    .flatMap((found) => (found?.local ? found.number : []));
  return numbers.length > 0 || declared.some((text) => none.test(text)) ? [...new Set(numbers)] : undefined;
}

/** The line that `parseDependencies` reads back. */
export function dependencyLine(numbers: readonly number[]): string {
  return `Depends on: ${numbers.map((number) => `#${number}`).join(', ') || 'none'}`;
}
