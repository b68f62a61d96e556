import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { isMapping, parseJson } from '../../common/json.ts';
import { insideOf, isFile } from '../../common/paths.ts';

/** A folder that was renamed or moved, with all that is in it. */
export interface Move {
  from: string;
  to: string;
}

/** Where a builder's worktree and git's part of it were, when it was made. */
export interface StoredWorktree {
  folder: string;
  gitDir: string;
  root: string;
  /** The file that says so. */
  file: string;
}

/** The keys under which the record keeps an absolute path. */
const PATH_KEYS = new Set(['root', 'gitDir', 'folder', 'file', 'configFile']);

/** Where a stored path leads today. The deepest folder decides, since a checkout may have moved into its old place. */
export function relocate(path: string, moves: readonly Move[]): string {
  const [move] = [...moves, ...moves.map(({ to }) => ({ from: to, to }))]
    .filter(({ from }) => isAbsolute(path) && insideOf(from, path) !== null)
    .sort((a, b) => b.from.length - a.from.length);
  if (!move || move.from === move.to) return path;
  const rest = insideOf(move.from, path);
  return rest ? `${move.to}/${rest}` : move.to;
}

/** For `JSON.parse`. The record keeps its bytes after a move, and is read with today's paths. */
export function pathReviver(moves: readonly Move[] = []): ((key: string, value: unknown) => unknown) | undefined {
  if (moves.length === 0) return undefined;
  return (key, value) => (typeof value === 'string' && PATH_KEYS.has(key) ? relocate(value, moves) : value);
}

export function withMove(moves: readonly Move[], move: Move): Move[] {
  const earlier = moves.map(({ from, to }) => ({ from, to: relocate(to, [move]) }));
  return [...earlier.filter(({ from }) => from !== move.from), move].filter(({ from, to }) => from !== to);
}

export function worktreesIn(stateFolder: string): StoredWorktree[] {
  const home = join(stateFolder, 'worktrees');
  const files = listFolder(home).flatMap((name) => (name.endsWith('.json') ? join(home, name) : []));
  return files.flatMap((file) => {
    const stored = parseJson(readOrEmpty(file));
    if (!isMapping(stored)) return [];
    return { folder: String(stored.folder), gitDir: String(stored.gitDir), root: String(stored.root), file };
  });
}

/** Points each builder's worktree and git's part of it at each other. `git worktree repair` would touch the user's own too. */
export function repairWorktrees(stateFolder: string, moves: readonly Move[]): void {
  for (const stored of worktreesIn(stateFolder)) {
    const gitDir = relocate(stored.gitDir, moves);
    const [gitFile, backLink] = [join(relocate(stored.folder, moves), '.git'), join(gitDir, 'gitdir')];
    if (!isFile(gitFile) || !isFile(backLink)) continue;
    // Renamed into place, since a builder may have left a link there.
    writeFileSync(`${stored.file}.repair`, gitFileText(gitDir));
    renameSync(`${stored.file}.repair`, gitFile);
    writeFileSync(backLink, `${gitFile}\n`);
  }
}

/** What git writes into a worktree's `.git` file. */
export function gitFileText(gitDir: string): string {
  return `gitdir: ${gitDir}\n`;
}

/** What cannot be read says nothing about whose a state folder is. The command that needs it names the cause. */
export function readOrEmpty(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

export function listFolder(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
