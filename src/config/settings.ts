import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type Conf from 'conf';
import { type Layer, layerSchema } from './config-schema.ts';
import type { Folders } from './folders.ts';
import { parseYamlFile } from './yaml/file.ts';

export function settingsFile(folders: Folders): string {
  return join(folders.settingsFolder, 'config.json');
}

/** The user's own layer. Most users have none, and do not wait for conf to load. */
export async function readSettings(folders: Folders): Promise<Layer> {
  return existsSync(settingsFile(folders)) ? (await openSettings(folders)).store : {};
}

export async function createSettings(folders: Folders): Promise<void> {
  (await openSettings(folders)).set('format', 1);
}

async function openSettings(folders: Folders): Promise<Conf<Layer>> {
  const { default: Store } = await import('conf');
  // JSON is YAML, so a slip in this file is explained like one in the project's.
  const deserialize = (text: string): Layer => parseYamlFile(settingsFile(folders), text, layerSchema);
  return new Store<Layer>({ cwd: folders.settingsFolder, deserialize });
}
