import { watch } from 'node:fs';
import type { Folders } from '../../config/folders.ts';
import { pathsOf } from '../../record/runs.ts';
import type { PairState } from './state.ts';

// One step of git's or of another terminal's touches several files.
const SETTLE_MS = 200;

/** Tells of a commit made by hand, and of another terminal's step, with no polling. Gives the way to stop. */
export function watchPair(folders: Folders, { id, seats }: PairState, changed: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  const soon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(changed, SETTLE_MS).unref();
  };
  const watchers = [pathsOf(folders, id).folder, seats.impl.worktree.gitDir].flatMap((folder) => {
    try {
      return watch(folder, { persistent: false }, soon).on('error', soon);
    } catch {
      // A closed seat's worktree is gone, or the system has no watch left. Every key still acts on the record as it stands.
      return [];
    }
  });
  return () => {
    clearTimeout(timer);
    for (const watcher of watchers) watcher.close();
  };
}
