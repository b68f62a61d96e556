import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readText } from '../../record/files.ts';
import type { Edit } from './scripts.ts';
import { type ScriptedTurn, showStep } from './turn.ts';

// Long enough to watch the diff grow.
const EDIT_BEATS = 40;

export function textOf({ folder }: ScriptedTurn, path: string): string | null {
  return readText(join(folder, path));
}

/** The line on which the quote begins, or null where the file lacks it. */
export function lineOf(turn: ScriptedTurn, path: string, quote: string): number | null {
  const text = textOf(turn, path) ?? '';
  const at = text.indexOf(quote);
  return at < 0 ? null : text.slice(0, at).split('\n').length;
}

export function isMade(turn: ScriptedTurn, { path, find, put }: Edit): boolean {
  return find === undefined ? textOf(turn, path) !== null : lineOf(turn, path, put) !== null;
}

/** Passes over an edit that is made already or no longer fits, so that a turn can be taken again. Says whether it wrote. */
export async function makeEdit(turn: ScriptedTurn, edit: Edit): Promise<boolean> {
  const { path, find, put } = edit;
  const before = textOf(turn, path) ?? '';
  if (isMade(turn, edit) || !before.includes(find ?? '')) return false;
  turn.signal.throwIfAborted();
  const file = join(turn.folder, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(
    file,
    before.replace(find ?? '', () => put),
  );
  await showStep(turn, `editing ${path}`, EDIT_BEATS);
  return true;
}
