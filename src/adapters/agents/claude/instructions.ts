import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { keepStart, paragraphs } from '../../../domain/text.ts';
import { isInside, userPath } from '../../sandbox/confinement.ts';
import type { Call } from '../provider.ts';
import { configPath } from './settings.ts';

const limit = 200_000;
const nested = 'Before you change files in a folder that has a CLAUDE.md of its own, read it and follow it.';

/**
 * The instructions that Claude would load by itself, were it not `--restricted`. The project's come from the
 * user's checkout and cannot name a file outside it, since Locus reads them with no sandbox.
 */
export function instructionsFor({ confinement: { env, root }, policy, untrusted }: Call): string {
  const seen = new Set<string>();

  function load(path: string, within: string): string[] {
    if (!existsSync(path) || !statSync(path).isFile()) return [];
    const real = realpathSync(path);
    const isAllowed = within === '' || isInside(real, within);
    if (seen.has(real) || !isAllowed || policy?.denyRead.some((hidden) => isInside(real, hidden))) return [];
    seen.add(real);

    const text = readFileSync(real, 'utf8').trim();
    const imports = text.replaceAll(/```[^]*?```|`[^`\n]*`/g, '').match(/(?<=(?:^|\s)@)[^\s]*[\w]/g) ?? [];
    const name = within ? path.slice(within.length + 1) : path;
    return [
      `Instructions from ${name}:\n\n${text}`,
      ...imports.flatMap((to) => load(userPath(to, env, dirname(path)), within)),
    ];
  }

  const checkout = realpathSync(root);
  const personal = [configPath(env, 'CLAUDE.md'), ...rulesIn(configPath(env, 'rules'))];
  const project = [
    ...['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'].map((name) => join(checkout, name)),
    ...rulesIn(join(checkout, '.claude/rules')),
  ];
  const texts = [
    ...personal.flatMap((path) => load(path, '')),
    ...(untrusted ? [] : [...project.flatMap((path) => load(path, checkout)), nested]),
  ];
  return keepStart(paragraphs(...texts), limit);
}

function rulesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names
    .filter((name) => name.endsWith('.md'))
    .toSorted()
    .map((name) => join(folder, name));
}
