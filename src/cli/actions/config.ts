import { providers } from '../../adapters/agents/providers.ts';
import { providerNamed } from '../../adapters/agents/route.ts';
import { findRoot } from '../../adapters/project/files.ts';
import { readLayers, readSettings, settingsFiles } from '../../adapters/project/settings.ts';
import { writeSettings } from '../../adapters/project/settings-edits.ts';
import { fieldOf, flatten, parseSetting } from '../../domain/settings-keys.ts';
import { valueAt, type Values } from '../../domain/json.ts';
import { type Layer, withoutBlanks } from '../../domain/settings-layers.ts';
import { type JsonOption, print, show, tell } from '../output.ts';

interface Scope {
  team?: boolean;
}

function sourceOf(layers: Layer[], key: string): string | undefined {
  return layers.findLast(({ values }) => valueAt(withoutBlanks(values), key.split('.')) !== undefined)?.file;
}

export function showAll(options: JsonOption): void {
  const root = findRoot(process.cwd());
  const layers = readLayers(root);
  show(options, readSettings(root), (settings) =>
    flatten(settings)
      .filter(([key]) => key.includes('.'))
      .map(
        ([key, value]) =>
          `${`${key} = ${JSON.stringify(value)}`.padEnd(48)}  ${sourceOf(layers, key) ?? 'default'}`,
      )
      .join('\n'),
  );
}

export function get(key: string, options: JsonOption): void {
  const value = valueAt(readSettings(findRoot(process.cwd())), key.split('.'));
  if (value === undefined) tell(`${key} is not set. ${fieldOf(key).description}`);
  if (value === undefined && !options.json) return;
  show(options, value ?? null, () =>
    typeof value === 'string' ? value : JSON.stringify(value, undefined, 2),
  );
}

async function save(changes: Values, { team }: Scope): Promise<void> {
  const root = findRoot(process.cwd());
  const file = team ? settingsFiles.team : settingsFiles.personal;
  const layers = readLayers(root);
  await writeSettings(root, file, changes);
  for (const [key, value] of Object.entries(changes)) {
    print(
      value === undefined
        ? `${key} is not set in ${file} now.`
        : `Set ${key} to ${JSON.stringify(value)} in ${file}.`,
    );
    if (team && sourceOf(layers, key) === settingsFiles.personal) {
      tell(`For you, ${settingsFiles.personal} still wins. To follow the team: locus config unset ${key}`);
    }
  }
}

export function set(key: string, text: string, scope: Scope): Promise<void> {
  const value = parseSetting(key, text);
  if (key === 'ai.provider') providerNamed(text);
  // A model that only one provider has would fail under the provider that was set before.
  const owner = key === 'ai.model' && providers.find(({ models }) => models.test(text));
  return save({ [key]: value, ...(owner && { 'ai.provider': owner.name }) }, scope);
}

export function unset(key: string, scope: Scope): Promise<void> {
  fieldOf(key);
  return save({ [key]: undefined }, scope);
}
