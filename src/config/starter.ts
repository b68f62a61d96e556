import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CouncilError, messageOf } from '../common/errors.ts';
import { isPresent } from '../common/paths.ts';
import { renderEditorSchema, schemaComment } from './editor-schema.ts';
import type { Folders } from './folders.ts';
import { findFile, openLibrary } from './presets/library.ts';
import { isOffLimits, projectRoot, resolveLinks } from './project-files.ts';
import { CONFIG_FILE, CONFIG_FILES, readRuleFiles } from './rule-files.ts';
import { nameValue } from './values.ts';

// The package is on no registry and its folder differs between machines, so the schemas live in the project.
const SCHEMA_FILES = { config: '.council/config.schema.json', preset: '.council/preset.schema.json' };

const STARTER = `# Every key is optional. Remove the # before one to set it.

# members: [gemini, codex]       # NAME or NAME:MODEL; by default, those installed
# chairman: claude

quality_gate:                    # when \`council --mode ci\` fails
  critical_max: 0
  high_max: 0
  min_score: 70

# guidelines: [AGENTS.md]        # house rules for the reviewers
# guidelines_for: { "*.sql": "Every migration can be undone." }
# exclude: ["**/*.snap"]         # named in the report, but not sent
# secrets: { allow: ["test/fixtures/**"] }   # where secrets are made up

# These run programs, so each user confirms them with \`council trust\`.
# setup: npm ci                  # prepares a fresh worktree
# done_when: [npm test]          # a failure is a critical finding
`;

/** Writes a first configuration. Gives the paths written, from the project's root. */
export function writeStarter(folders: Folders): string[] {
  const existing = CONFIG_FILES.find((path) => isTaken(folders, path));
  if (existing) {
    throw new CouncilError(
      `${existing} exists already, and is left as it is.`,
      'Edit it, or move it away to start again. `council init --schema` renews only the schema for editors.',
    );
  }
  const schema = writeSchema(folders, 'config');
  return [create(folders, CONFIG_FILE, schemaComment(schema) + STARTER), schema];
}

/** Copies a preset into `.council/presets` for editing, under its own name or a new one. */
export async function copyPreset(folders: Folders, name: string, newName: string = name): Promise<string[]> {
  const library = openLibrary(await readRuleFiles(folders, undefined), 'presets');
  const source = findFile(library, 'presets', name);
  const copy = nameValue.safeParse(newName).data;
  if (!copy) throw new CouncilError(`"${newName}" cannot name a preset.`, 'Use letters, digits, "-" and "_".');
  const path = library.own.get(copy)?.path ?? `.council/presets/${copy}.yaml`;
  if (isTaken(folders, path)) {
    throw new CouncilError(`${path} exists already, and is left as it is.`, 'Edit it, or give the copy another name.');
  }

  let text = source.read().replace(/^# yaml-language-server.*\n/, '');
  const original = name.toLowerCase();
  if (copy !== original) {
    // With the original's keywords, the copy would take over its requests.
    text = text.replace(/^(keywords|documents|generic_keywords):.*(\n[ -].*)*/gm, '$1: []');
    if (library.own.has(original) && !/^extends:/m.test(text)) text = `extends: ${original}\n${text}`;
  }
  return [create(folders, path, schemaComment('../preset.schema.json') + text), writeSchema(folders, 'preset')];
}

/** A schema is generated, and so the one kind of file that is replaced. */
export function writeSchema(folders: Folders, kind: keyof typeof SCHEMA_FILES): string {
  return create(folders, SCHEMA_FILES[kind], renderEditorSchema(kind), { replace: true });
}

export function isTaken(folders: Folders, path: string): boolean {
  return isPresent(join(projectRoot(folders), path));
}

/** Never writes through a link that the checkout has planted. */
export function create(folders: Folders, path: string, text: string, { replace = false } = {}): string {
  const root = projectRoot(folders);
  const file = join(root, path);
  const link = [dirname(path).replace(/\/.*/, ''), dirname(path)].find(
    (folder) => folder !== '.' && existsSync(join(root, folder)) && isOffLimits(resolveLinks(root, folder)),
  );
  if (link) throw new CouncilError(`${link} is a link that leads out of the project.`, 'Make it a real folder.');
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (replace) rmSync(file, { force: true });
    writeFileSync(file, text, { flag: 'wx' });
  } catch (error) {
    throw new CouncilError(`${path} cannot be written: ${messageOf(error)}`, 'Check the folder and its permissions.');
  }
  return path;
}
