import { CouncilError } from '../../common/errors.ts';
import { extendList } from '../merge.ts';
import type { ProjectFiles } from '../project-files.ts';
import { parseYamlFile } from '../yaml/file.ts';
import { findFile, type LibraryFile, namesIn, openLibrary, personaFrom } from './library.ts';
import type { Preset, Role } from './preset.ts';
import { type PresetFile, presetSchema } from './schema.ts';

/** The order in which presets are listed, and in which they win a tie. A project's own come before them. */
const ORDER = ['code-review', 'market-regime', 'investment', 'risk-assessment', 'project-gate', 'planning', 'default'];

export interface PresetIndex {
  names: readonly string[];
  get(name: string): Preset;
  all(): Preset[];
}

/** A project's own presets are read at once, so that a slip in one is told early. The others wait until they are needed. */
export function indexPresets(files: ProjectFiles): PresetIndex {
  const library = openLibrary(files, 'presets');
  const names = namesIn(library).sort((a, b) => ORDER.indexOf(a) - ORDER.indexOf(b));
  const read = presetReader(files);
  const known = new Map([...library.own.keys()].map((name) => [name, read(name)]));
  const get = (name: string): Preset => {
    const preset = known.get(name) ?? read(name);
    known.set(name, preset);
    return preset;
  };
  return { names, get, all: () => names.map(get) };
}

export function readPreset(files: ProjectFiles, name: string): Preset {
  return presetReader(files)(name.trim().toLowerCase());
}

function presetReader(files: ProjectFiles): (name: string) => Preset {
  const presets = openLibrary(files, 'presets');
  const personas = openLibrary(files, 'personas');
  const schema = presetSchema({ presets: namesIn(presets), personas: namesIn(personas) });

  /** A project's file extends the preset that it names, or else the built-in one of its own name, or else `default`. */
  function resolve(name: string, file: LibraryFile, visited: LibraryFile[]): PresetFile {
    if (visited.includes(file)) {
      throw new CouncilError(`${file.path} extends itself through other presets.`, 'Remove one "extends" line.');
    }
    const content = parseYamlFile(file.path, file.read(), schema);
    const shipped = presets.shipped.get(name);
    if (file === shipped) return content;
    const parent = content.extends ?? name;
    if (parent === name && shipped) return extend(resolve(name, shipped, []), content);

    const parentName = parent === name ? 'default' : parent;
    const base = resolve(parentName, findFile(presets, 'presets', parentName), [...visited, file]);
    // Requests for the parent keep going to the parent.
    return extend({ ...base, description: file.path, keywords: [], documents: [], generic_keywords: [] }, content);
  }

  const seatRoles = (roles: PresetFile['roles'] = []): Role[] =>
    roles.map(({ persona, prefer = null, weight }) => ({ persona: personaFrom(personas, persona), prefer, weight }));

  return (name) => {
    const file = resolve(name, findFile(presets, 'presets', name), []);
    return {
      name,
      description: file.description ?? '',
      keywords: file.keywords ?? [],
      documents: file.documents ?? [],
      generic_keywords: file.generic_keywords ?? [],
      roles: seatRoles(file.roles),
      fallback_roles: file.fallback_roles ? seatRoles(file.fallback_roles) : null,
      general: personaFrom(personas, file.general ?? 'generalist'),
      chairman: personaFrom(personas, file.chairman ?? 'chairman'),
      dimensions: file.dimensions ?? [],
      verdicts: file.verdicts ?? [],
      forbidden: file.forbidden ?? [],
      code: file.code ?? false,
      gate: file.gate ?? false,
      web: file.web ?? false,
      skeptic: file.skeptic ?? false,
    };
  };
}

function extend(base: PresetFile, content: PresetFile): PresetFile {
  const forbidden = extendList(base.forbidden ?? [], content.forbidden ?? []);
  return {
    ...base,
    // Stand-ins for the parent's roles would not fit other ones.
    ...(content.roles && { fallback_roles: undefined }),
    ...content,
    forbidden: forbidden.filter(({ id }) => !content.allow?.includes(id)),
  };
}
