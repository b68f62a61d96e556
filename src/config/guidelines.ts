import { posix } from 'node:path';
import type { Config } from './config.ts';
import type { Folders } from './folders.ts';
import { isOffLimits, readProjectFiles } from './project-files.ts';

export interface Guideline {
  path: string;
  text: string;
}

const USUAL_FILES = ['AGENTS.md', 'CLAUDE.md'];
/** For all files together: every prompt of every member carries them. */
const MAX_CHARACTERS = 32_000;

/** The house rules as of a commit, or (null) in the working tree. What is left out or cut is added to `notes`. */
export async function readGuidelines(
  folders: Folders,
  config: Pick<Config, 'guidelines'>,
  revision: string | null,
  notes: string[] = [],
): Promise<Guideline[]> {
  const named = config.guidelines?.map((path) => posix.normalize(path.replaceAll('\\', '/')));
  const allowed = (named ?? USUAL_FILES).filter((path) => !isOffLimits(path));
  const files =
    allowed.length > 0 ? await readProjectFiles(folders, revision, allowed, (path) => allowed.includes(path)) : null;

  const guidelines: Guideline[] = [];
  let room = MAX_CHARACTERS;
  for (const path of new Set(named ?? USUAL_FILES.filter((usual) => files?.get(usual)).slice(0, 1))) {
    const text = files?.get(path);
    if (typeof text !== 'string') {
      const absence = `${path} is not a file ${revision ? 'in the base revision' : 'of the project'}.`;
      const reason = isOffLimits(path)
        ? `${path} is outside the project or a secret file.`
        : (text?.message ?? absence);
      notes.push(`Guidelines left out: ${reason}`);
    } else if (text.length > room) {
      const kept = text.slice(0, text.slice(0, room).lastIndexOf('\n') + 1 || room);
      notes.push(
        `Guidelines are limited to 32,000 characters: seats get ${kept.length} of the ${text.length} in ${path}.`,
      );
      if (kept) guidelines.push({ path, text: `${kept}\n[The rest of this file is left out.]` });
      room = 0;
    } else if (text.trim()) {
      guidelines.push({ path, text });
      room -= text.length;
    }
  }
  return guidelines;
}
