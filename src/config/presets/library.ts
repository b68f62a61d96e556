import { existsSync, readdirSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { assetPath } from '../../assets.ts';
import { CouncilError } from '../../common/errors.ts';
import { suggest } from '../../common/suggest.ts';
import { oneLine } from '../../common/text.ts';
import { extendList, overlay } from '../merge.ts';
import { decode, type ProjectFiles, textOf } from '../project-files.ts';
import { parseYamlFile } from '../yaml/file.ts';
import type { Persona } from './preset.ts';

const KINDS = {
  presets: { noun: 'preset', extension: /\.ya?ml$/i },
  personas: { noun: 'persona', extension: /\.md$/i },
  policies: { noun: 'policy', extension: /\.ya?ml$/i },
};
const MAX_PERSONA_CHARACTERS = 20_000;

export type LibraryKind = keyof typeof KINDS;

export interface LibraryFile {
  path: string;
  read(): string;
}

/** By name: the files that ship with the package, and the project's under `.council/`. */
export interface Library {
  shipped: Map<string, LibraryFile>;
  own: Map<string, LibraryFile>;
}

export function openLibrary(files: ProjectFiles, kind: LibraryKind): Library {
  const folder = `.council/${kind}`;
  for (const refusal of [files.get('.council'), files.get(folder)]) if (refusal instanceof Error) throw refusal;

  const index = (prefix: string, paths: string[], read: (path: string) => string): Map<string, LibraryFile> => {
    const { extension } = KINDS[kind];
    const nameOf = (path: string): string =>
      path
        .slice(prefix.length + 1)
        .replace(extension, '')
        .toLowerCase();
    const found = paths.filter((path) => path.startsWith(`${prefix}/`) && extension.test(path));
    return new Map(found.map((path) => [nameOf(path), { path, read: () => read(path) }]));
  };
  const names = existsSync(assetPath(kind)) ? readdirSync(assetPath(kind), { recursive: true, encoding: 'utf8' }) : [];
  const paths = names.map((name) => `${kind}/${name.replaceAll('\\', '/')}`);
  return {
    shipped: index(kind, paths, (path) => decode(readFileSync(assetPath(path)))),
    own: index(folder, [...files.keys()], (path) => textOf(files.get(path) ?? '')),
  };
}

export function namesIn({ shipped, own }: Library): string[] {
  return [...new Set([...shipped.keys(), ...own.keys()])];
}

/** The project's file of that name, or else the package's. */
export function findFile(library: Library, kind: LibraryKind, name: string): LibraryFile {
  const file = library.own.get(name.toLowerCase()) ?? library.shipped.get(name.toLowerCase());
  if (file) return file;
  throw new CouncilError(`There is no ${KINDS[kind].noun} "${oneLine(name, 60)}".`, suggest(name, namesIn(library)));
}

export function readPersona(files: ProjectFiles, name: string): Persona {
  return personaFrom(openLibrary(files, 'personas'), name);
}

/** A persona is Markdown whose opening heading, if any, is its title. An empty file changes nothing. */
export function personaFrom(library: Library, name: string): Persona {
  const file = findFile(library, 'personas', name);
  const text = file.read().trim() || (library.shipped.get(name.toLowerCase())?.read() ?? '');
  const [heading = '', title = name] = /^#+ +(.+)/.exec(text) ?? [];
  const brief = text.slice(heading.length).trim();
  if (!brief || brief.length > MAX_PERSONA_CHARACTERS || brief.includes('\0')) {
    const remedy = 'Say what this role looks for, as UTF-8 text of up to 20,000 characters.';
    throw new CouncilError(`${file.path} is ${brief ? 'too long or not text' : 'empty'}.`, remedy);
  }
  return { title: oneLine(title, 40), brief };
}

/** The project's mappings merge into the package's, and its lists add to them. */
export function readPolicy<T>(files: ProjectFiles, name: string, schema: z.ZodType<T>): T {
  const library = openLibrary(files, 'policies');
  const file = findFile(library, 'policies', name);
  const shipped = library.shipped.get(name.toLowerCase());
  const base = shipped && shipped !== file ? parseYamlFile(shipped.path, shipped.read(), z.unknown()) : null;
  return parseYamlFile(file.path, file.read(), schema, (content) => overlay(base, content, extendList));
}
