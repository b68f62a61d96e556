import { existsSync, realpathSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import type { Place } from './place.ts';
import type { Project } from './project.ts';
import { projectRoot } from './project-files.ts';

/** A gate takes two things from the checkout and not from the base: a `--config` file, and the scripts of seats. */
export function noteTouchedRules(place: Place, project: Project, changed: readonly string[]): string[] {
  const { config, configFile } = project;
  const root = realpathSync(projectRoot(place));
  const touched = (files: string[]): string[] =>
    [...new Set(files)]
      .filter((file) => existsSync(file))
      .map((file) => relative(root, realpathSync(file)).replaceAll(sep, '/'))
      .filter((path) => changed.includes(path));

  const folders = configFile ? [dirname(configFile), root] : [root];
  const scripts = Object.entries(config.seats).flatMap(([name, { command = [] }]) =>
    touched(command.flatMap((word) => folders.map((folder) => resolve(folder, word)))).map(
      (path) => `The seat ${name} runs ${path}, which this change touches: the change has a say in its own review.`,
    ),
  );
  const named = touched(configFile ? [configFile] : []).map(
    (path) => `--config names ${path}, which this change touches: the change sets its own rules.`,
  );
  return [...named, ...scripts];
}
