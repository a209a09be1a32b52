import type { Settings } from '../../domain/settings.ts';
import { combineSettings } from '../../domain/settings-layers.ts';
import { readJson } from './json.ts';

const settingsFiles = { team: '.locus/settings.json', personal: '.locus/config.json' } as const;

export function readSettings(root: string): Settings {
  return combineSettings(
    Object.values(settingsFiles).map((file) => ({ file, values: readJson(root, file) })),
  );
}
