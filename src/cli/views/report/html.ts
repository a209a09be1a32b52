import { inert } from '../../../domain/text.ts';

/** Markup that this program wrote. All else is text. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

type Part = Html | string | number | false | undefined | Part[];

function toMarkup(part: Part): string {
  if (part instanceof Html) return part.markup;
  if (Array.isArray(part)) return part.map(toMarkup).join('');
  if (part === false || part === undefined) return '';
  return inert(String(part)).replaceAll(/[&<>"']/g, (character) => `&#${character.codePointAt(0)};`);
}

export function markup(strings: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(String.raw({ raw: strings }, ...parts.map(toMarkup)));
}

export function htmlTable(headings: string[], rows: Part[][]): Html {
  const head = headings.map((heading) => markup`<th>${heading}</th>`);
  const body = rows.map((cells) => markup`<tr>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>\n`);
  return markup`<table><tr>${head}</tr>\n${body}</table>`;
}
