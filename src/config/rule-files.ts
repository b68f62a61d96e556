import { readFileSync, statSync } from 'node:fs';
import { CouncilError, codeOf, messageOf } from '../common/errors.ts';
import { type Layer, layerSchema } from './config-schema.ts';
import type { Folders } from './folders.ts';
import { decode, type ProjectFiles, readProjectFiles, textOf } from './project-files.ts';
import { MAX_FILE_BYTES, parseYamlFile, tooLarge } from './yaml/file.ts';

export const CONFIG_FILE = 'council.config.yaml';
export const CONFIG_FILES = [CONFIG_FILE, 'council.config.yml'];

const RULE_PATH = /^(council\.config\.ya?ml|\.council(\/(presets|personas|policies)(\/[^.].*)?)?)$/;

/** The project's configuration and `.council/` rules: in the working tree (undefined), at a commit, or none (null). */
export async function readRuleFiles(folders: Folders, revision: string | null | undefined): Promise<ProjectFiles> {
  if (revision === null) return new Map();
  return readProjectFiles(folders, revision ?? null, [...CONFIG_FILES, '.council'], (path) => RULE_PATH.test(path));
}

export function readProjectLayer(files: ProjectFiles): Layer {
  const [found, second] = [...files].filter(([path]) => CONFIG_FILES.includes(path));
  if (second) throw new CouncilError(`The project has both ${CONFIG_FILES.join(' and ')}.`, 'Keep one of them.');
  return found ? parseYamlFile(found[0], textOf(found[1]), layerSchema) : {};
}

/** The file that `--config` names, under the name that the user gave it. */
export function readNamedLayer(file: string, name: string): Layer {
  try {
    if (statSync(file).size > MAX_FILE_BYTES) throw tooLarge(name);
    return parseYamlFile(name, decode(readFileSync(file)), layerSchema);
  } catch (error) {
    if (error instanceof CouncilError) throw error;
    const reason = codeOf(error) === 'ENOENT' ? 'does not exist.' : `cannot be read: ${messageOf(error)}`;
    throw new CouncilError(`--config ${name} ${reason}`, 'Name a YAML file; `council init` writes one.');
  }
}

/** Tells the user of a gate which of their files it does not follow. */
export async function noteDifferences(
  folders: Folders,
  revision: string | null,
  used: ProjectFiles,
  hasNamedConfig: boolean,
): Promise<string[]> {
  const current = await readRuleFiles(folders, undefined);
  const differing = [...new Set([...used.keys(), ...current.keys()])]
    .filter((path) => String(used.get(path)) !== String(current.get(path)))
    .filter((path) => !(hasNamedConfig && CONFIG_FILES.includes(path)))
    .join(', ');
  if (!differing) return [];
  return [
    revision === null
      ? `A gate takes its rules from the base revision, and this subject has none. Not used: ${differing}. To use a configuration, name it with --config.`
      : `The rules come from the base revision (${revision.slice(0, 10)}). Changes since then do not apply yet: ${differing}.`,
  ];
}
