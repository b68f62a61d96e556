import { MASK } from '../../src/subject/secrets/scan.ts';
import type { SubjectFile } from '../../src/subject/subject.ts';
import type { Item } from './items.ts';
import type { ChangeContext } from './keys.ts';
import { withSpot } from './place.ts';

// Beyond the lines that a hunk comes with.
const EXTRA_LINES = [0, 10, 30, 100, Infinity];

export function widenRefusal({ file, readFile }: ChangeContext): string | null {
  if (file.binary || file.skipped) return 'The content of this file is not shown.';
  if (file.status !== 'modified' && file.status !== 'renamed') return 'The whole file is shown already.';
  return readFile ? null : 'Only the changed parts of this file are at hand.';
}

/** `+` and `-` go a step, and `W` to the whole file and back. */
export async function widen(context: ChangeContext, key: string): Promise<void> {
  const { file, place, readFile, controls, update } = context;
  const known = place.surroundings.get(file.path);
  const step = EXTRA_LINES.indexOf(known?.extra ?? 0);
  const toggled = known?.extra === Infinity ? 0 : Infinity;
  // A file with no hunk has nothing to step out from.
  const extra =
    key === 'W'
      ? toggled
      : file.hunks.length === 0
        ? key === '-'
          ? 0
          : Infinity
        : EXTRA_LINES[step + (key === '-' ? -1 : 1)];
  if (extra === undefined)
    return controls.say(key === '-' ? 'This is the least context.' : 'The whole file is shown already.', 'warn');
  holdOnLine(context);
  if (!known) controls.say('Reading the reviewed file…');
  const lines = known?.lines ?? (await readFile?.(file.path))?.replace(/\n$/, '').split('\n');
  if (!lines || !holdsHunks(lines, file))
    return controls.say('The rest of this file was not frozen with the change, so it cannot be shown.', 'warn');
  update((before) => ({ ...before, surroundings: new Map(before.surroundings).set(file.path, { lines, extra }) }));
  controls.say(
    extra === Infinity ? 'The whole file.' : extra === 0 ? 'Only the hunks.' : `${extra} more lines around each hunk.`,
  );
}

/** From a gap or a note the cursor goes to the nearest line, or the new lines would push the change out of view. */
function holdOnLine({ items, cursor, file, place, go }: ChangeContext): void {
  const { item } = cursor.piece;
  if (item.kind === 'line' || item.kind === 'finding') return;
  const isLine = ({ kind }: Item): boolean => kind === 'line';
  const line = items.slice(items.indexOf(item)).find(isLine) ?? items.findLast(isLine);
  if (line) go(withSpot(place, file.path, { key: line.key, at: line.at, part: 0, offset: null }));
}

/** A patch that does not apply to the checkout is of another file than the one of that name. */
function holdsHunks(lines: readonly string[], { hunks }: SubjectFile): boolean {
  return hunks.every((hunk) =>
    hunk.lines
      .filter((line) => line[0] !== '-')
      .every((line, index) => {
        const text = lines[hunk.newStart + index - 1];
        return text !== undefined && (text === line.slice(1) || text.includes(MASK) || line.includes(MASK));
      }),
  );
}
