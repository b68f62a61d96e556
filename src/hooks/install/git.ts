import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { CouncilError } from '../../common/errors.ts';
import { insideOf, isPresent } from '../../common/paths.ts';
import type { Repository } from '../../git/repository.ts';
import { git, tryGit } from '../../git/run.ts';
import { findProgram } from '../../process/find-program.ts';
import { isOnPath } from './command-line.ts';
import { type HookEdit, MACHINE_PATHS, readIfPresent, saveFile } from './files.ts';
import { ASIDE, isShellScript, RUN_ASIDE, SHEBANG, withoutSection, withSection } from './git-script.ts';

const EXECUTABLE = 0o755;

export async function installGitHook(repository: Repository, flags: string[]): Promise<HookEdit> {
  const { file, husky } = await findHook(repository);
  const isPrivate = insideOf(repository.commonDir, file) !== null;
  const isShared = !isPrivate && insideOf(repository.root, file) !== null;
  if (!isPrivate && !isShared) await refuseGlobalFolder(repository, file);
  // Husky puts the project's own packages on PATH.
  const isLocal = husky && findProgram(join(repository.root, 'node_modules', '.bin', 'council')) !== null;
  const options = { flags, husky, portable: isShared && (isLocal || isOnPath()) };
  const notes = isShared && !(options.portable && flags.length === 0) ? [MACHINE_PATHS] : [];

  const before = readEditable(file, husky);
  if (before !== null) {
    const after = withSection(before, options);
    if (after !== before) saveFile(file, after);
    return { file, changed: after !== before, notes };
  }
  const isTaken = isPresent(file);
  if (isTaken) {
    if (isPresent(file + ASIDE)) {
      throw new CouncilError(
        `Both ${file} and ${file}${ASIDE} exist.`,
        'Keep the one that you want, and run this again.',
      );
    }
    renameSync(file, file + ASIDE);
    notes.push(`Your own hook is now ${basename(file)}${ASIDE}, and runs first if it is executable.`);
  }
  saveFile(file, withSection(SHEBANG + (isTaken ? RUN_ASIDE : ''), options), EXECUTABLE);
  return { file, changed: true, notes };
}

export async function uninstallGitHook(repository: Repository): Promise<HookEdit> {
  const { file } = await findHook(repository);
  const before = readIfPresent(file)?.toString() ?? '';
  const after = withoutSection(before);
  if (after === before) return { file, changed: false, notes: [] };
  if (after === SHEBANG + RUN_ASIDE && isPresent(file + ASIDE)) renameSync(file + ASIDE, file);
  else if (after === SHEBANG || after === SHEBANG + RUN_ASIDE) rmSync(file);
  else saveFile(file, after);
  return { file, changed: true, notes: [] };
}

/** Git knows of core.hooksPath and worktrees. Husky rewrites the folder that it names, and keeps the user's scripts above it. */
async function findHook({ root }: Repository): Promise<{ file: string; husky: boolean }> {
  const folder = resolve(root, await git(root, ['rev-parse', '--git-path', 'hooks']));
  const husky = basename(folder) === '_' && (basename(dirname(folder)) === '.husky' || existsSync(join(folder, 'h')));
  return { file: join(husky ? dirname(folder) : folder, 'pre-commit'), husky };
}

async function refuseGlobalFolder({ root }: Repository, file: string): Promise<void> {
  if (!/^(global|system)\t/.test((await tryGit(root, ['config', '--show-scope', 'core.hooksPath'])) ?? '')) return;
  throw new CouncilError(
    `${file} serves all of your repositories, so each would be sent for review.`,
    'Give this one its own hooks with `git config core.hooksPath .git/hooks`, or add `council hook run git` to that file yourself.',
  );
}

/** The hook's text, if it is a shell script in use. A link may lead to a script that serves other hooks too. */
function readEditable(file: string, husky: boolean): string | null {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  const isInUse = stats?.isFile() && (husky || process.platform === 'win32' || (stats.mode & 0o100) !== 0);
  const bytes = isInUse ? readIfPresent(file) : null;
  return bytes && isUtf8(bytes) && isShellScript(bytes.toString()) ? bytes.toString() : null;
}
