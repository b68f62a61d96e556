// A gate takes two things from the checkout and not from the base: a `--config` file, and the scripts of seats.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import type { Folders } from '../folders.ts';
import type { Project } from '../project.ts';
import { projectRoot } from '../project-files.ts';

export function noteTouchedRules(folders: Folders, project: Project, changed: readonly string[]): string[] {
  const named = touchedAmong(project.configFile ? [project.configFile] : [], folders, changed);
  return [
    ...named.map((path) => `--config names ${path}, which this change touches: the change sets its own rules.`),
    ...Object.keys(project.config.seats).flatMap((seat) =>
      touchedScripts(seat, folders, project, changed).map(
        (path) => `The seat ${seat} runs ${path}, which this change touches: the change has a say in its own review.`,
      ),
    ),
  ];
}

/** The changed files that a seat's command names. */
export function touchedScripts(
  seat: string,
  folders: Folders,
  { config, configFile }: Project,
  changed: readonly string[],
): string[] {
  const roots = [...(configFile ? [dirname(configFile)] : []), projectRoot(folders)];
  const words = (config.seats[seat]?.command ?? []).map((word) => word.replace(/^--[\w-]+=/, ''));
  return touchedAmong(
    words.flatMap((word) => roots.map((folder) => resolve(folder, word))),
    folders,
    changed,
  );
}

/** A file counts by its own name and by the one that it links to: a change can touch either. */
function touchedAmong(files: string[], folders: Folders, changed: readonly string[]): string[] {
  const root = realpathSync(projectRoot(folders));
  const names = files.filter((file) => existsSync(file)).flatMap((file) => [file, realpathSync(file)]);
  return [...new Set(names.map((file) => relative(root, file).replaceAll(sep, '/')))].filter((path) =>
    changed.includes(path),
  );
}
