import type { Environment } from './repository.ts';

/** `name` says where the value came from, and is safe to show. */
export interface Secret {
  name: string;
  value: string;
}

export type Redact = (text: string) => string;

const mark = '[redacted]';
const secretName =
  /TOKEN$|TOKEN_|SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|(?:API|ACCESS|PRIVATE)_?KEY|(?:^|_)(?:KEY|PASS|PAT|AUTH|DSN|COOKIE)$|_PWD$|^PGPASS/i;
const pointsElsewhere = /_(?:FILE|PATH|DIR|URL|URI|ENDPOINT|HELPER|TYPE|NAME)$|PUBLIC|PUBLISHABLE/i;
const urlPassword = /(:\/\/[^\s/:@]{0,100}:)([^\s/@]{1,500})(?=@)/g;

const tokenShapes = new RegExp(
  `(?<![\\w-])(?:${[
    /gh[pousr]_[A-Za-z0-9]{30,}/,
    /github_pat_\w{30,}/,
    /glpat-[\w-]{20,}/,
    /sk-(?:ant|proj|svcacct|admin)-[\w-]{20,}/,
    /sk-[A-Za-z0-9]{32,}/,
    /[rs]k_live_[A-Za-z0-9]{16,}/,
    /npm_[A-Za-z0-9]{36}/,
    /pypi-AgE[\w-]{40,}/,
    /xox[abeprs]-[\w-]{20,}/,
    /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    /AIza[\w-]{35}/,
    /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
  ]
    .map((shape) => shape.source)
    .join('|')})`,
  'g',
);

// A key that was cut short has no last line: then only its lines of base64 go.
const privateKey =
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\w\s+/=:,.\\-]){40,16000}-----END [A-Z ]{0,40}-----|(?:[\s\\]{1,8}[\w+/=]{20,100}){1,200})/g;

export function isSecretName(name: string): boolean {
  return secretName.test(name) && !pointsElsewhere.test(name);
}

/** Whether a value could only be a secret. Words, numbers and paths also occur in ordinary text and code. */
export function isDistinctive(value: string): boolean {
  if (value.length < 8 || /^(?:\.{0,2}|~)\/[\w./ -]*$|^\$\{?\w+\}?$/.test(value)) return false;
  if (/^(?:[a-z]+|[A-Z]+|\d+|[A-Z][a-z]+)$/.test(value)) return value.length >= 20;
  return /\d/.test(value) || value.length >= 16;
}

/** The lines that give a value away. Those of a key's frame, or with a field of its JSON file, are in many texts. */
export function linesOfSecret(value: string): string[] {
  const lines = value.split('\n').map((line) => line.trim());
  return lines.length === 1 ? lines : lines.filter((line) => /[A-Za-z\d+/]{40}/.test(line));
}

/** The passwords of the URLs in a text, such as a database's or a remote's. */
export function urlPasswords(text: string): string[] {
  return Array.from(text.matchAll(urlPassword), ([, , password = '']) => password);
}

export function secretValues(env: Environment): Secret[] {
  return Object.entries(env).flatMap(([name, text = '']) =>
    [...(isSecretName(name) ? [text.trim()] : []), ...urlPasswords(text)]
      .filter(isDistinctive)
      .map((value) => ({ name, value })),
  );
}

/** Hides the environment's secrets, `extraValues`, and whatever has the shape of a token or a private key. */
export function createRedactor(env: Environment, extraValues: string[] = []): Redact {
  const known = [...secretValues(env).map(({ value }) => value), ...extraValues.filter(isDistinctive)];
  // Longest first, so that a secret that holds another is hidden whole.
  const values = [...new Set(known)].toSorted((a, b) => b.length - a.length);
  return (text) =>
    values
      .reduce((rest, value) => rest.replaceAll(value, mark), text)
      .replaceAll(privateKey, mark)
      .replaceAll(tokenShapes, mark)
      .replaceAll(urlPassword, (whole, user: string, password: string) =>
        isDistinctive(password) ? user + mark : whole,
      );
}
