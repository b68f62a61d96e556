import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type Conf from 'conf';
import { type Layer, layerSchema } from './config-schema.ts';
import type { Place } from './place.ts';
import { parseYamlFile } from './yaml/file.ts';

export function settingsFile(place: Place): string {
  return join(place.settingsFolder, 'config.json');
}

/** The user's own layer. Most users have none, and do not wait for conf to load. */
export async function readSettings(place: Place): Promise<Layer> {
  return existsSync(settingsFile(place)) ? (await openSettings(place)).store : {};
}

export async function createSettings(place: Place): Promise<void> {
  (await openSettings(place)).set('format', 1);
}

async function openSettings(place: Place): Promise<Conf<Layer>> {
  const { default: Store } = await import('conf');
  // JSON is YAML, so a slip in this file is explained like one in the project's.
  const deserialize = (text: string): Layer => parseYamlFile(settingsFile(place), text, layerSchema);
  return new Store<Layer>({ cwd: place.settingsFolder, deserialize });
}
