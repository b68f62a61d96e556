import { findPlace } from '../../src/config/place.ts';
import { loadProject } from '../../src/config/project.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';

/** A place with settings of its own. */
export async function placeOf(root) {
  return { ...(await findPlace(root)), settingsFolder: tempFolder() };
}

/** A project outside any repository, made of `files`. */
export function folderPlace(files = {}, settings) {
  const place = { cwd: tempFolder(), repository: null, settingsFolder: tempFolder(), stateFolder: tempFolder() };
  writeFiles(place.cwd, files);
  if (settings) writeFiles(place.settingsFolder, { 'config.json': JSON.stringify(settings) });
  return place;
}

export function projectOf(files, options = {}) {
  return loadProject({ place: folderPlace(files, options.settings), ...options });
}

/** The message and remedy with which `work` fails. */
export async function refusal(work) {
  try {
    await work();
  } catch (error) {
    if (error.exitCode !== 2) throw error;
    return `${error.message}\n${error.remedy}`;
  }
  throw new Error('It was not refused.');
}
