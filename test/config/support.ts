import { findFolders } from '../../src/config/folders.ts';
import { loadProject } from '../../src/config/project.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';

/** A place with settings of its own. */
export async function placeOf(root) {
  return { ...(await findFolders(root)), settingsFolder: tempFolder() };
}

/** A project outside any repository, made of `files`. */
export function plainFolders(files = {}, settings) {
  const folders = { cwd: tempFolder(), repository: null, settingsFolder: tempFolder(), stateFolder: tempFolder() };
  writeFiles(folders.cwd, files);
  if (settings) writeFiles(folders.settingsFolder, { 'config.json': JSON.stringify(settings) });
  return folders;
}

export function projectOf(files, options = {}) {
  return loadProject({ folders: plainFolders(files, options.settings), ...options });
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
