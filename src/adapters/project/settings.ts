import { messageOf } from '../../domain/errors.ts';
import type { Settings } from '../../domain/settings.ts';
import { combineSettings, type Layer } from '../../domain/settings-layers.ts';
import { findRoot, notARepository } from './files.ts';
import { readJson } from './json.ts';

/** In rising order of precedence. */
export const settingsFiles = { team: '.locus/settings.json', personal: '.locus/config.json' } as const;

export function readLayers(root: string): Layer[] {
  return Object.values(settingsFiles).map((file) => ({ file, values: readJson(root, file) }));
}

export function readSettings(root: string): Settings {
  return combineSettings(readLayers(root));
}

/** For a command that also works outside a checkout. */
export function settingsAround(folder: string): Settings {
  try {
    return readSettings(findRoot(folder));
  } catch (error) {
    if (messageOf(error) !== notARepository) throw error;
    return readSettings(folder);
  }
}
