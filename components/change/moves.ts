import type { SubjectFile } from '../../src/subject/subject.ts';
import { clamp, scrolled } from '../keys/scroll.ts';
import { spotAt, stepFrom, topFor } from './cursor.ts';
import type { Item, Side } from './items.ts';
import { DIFF, type Place, withFile, withFocus, withSpot } from './place.ts';
import { itemsIn, type Reading } from './reading.ts';

export type Direction = 1 | -1;
export type ItemTest = (item: Item, file: SubjectFile, index: number) => boolean;

const STEPS: Record<string, Direction> = { j: 1, down: 1, k: -1, up: -1 };

/** A moving key. A line or a page beyond a file's end leads into the next file, unless a range is being selected. */
export function moved(reading: Reading, key: string): Place {
  const { layout, cursor, height, place } = reading;
  const last = layout.rows.length - 1;
  const step = STEPS[key];
  const row = step ? stepFrom(layout, cursor.row, step) : scrolled(cursor.row, key, height, last);
  if (row === null || row === cursor.row) {
    const by = Math.sign(scrolled(1, key, height, 2) - 1);
    return place.anchor !== null || ['g', 'G', 'home', 'end'].includes(key) ? place : intoNeighbour(reading, by);
  }
  return atRow(reading, row, topFor(layout, row, step ? cursor.top : cursor.top + row - cursor.row, height));
}

/** The wheel moves the text, and the cursor only as far as it must. */
export function wheeled(reading: Reading, key: string): Place {
  const { layout, cursor, height } = reading;
  const top = scrolled(cursor.top, key, height, layout.rows.length - height);
  return top === cursor.top ? moved(reading, key) : atRow(reading, top + clamp(cursor.row - top, height - 1), top);
}

export function atRow({ place, file, layout }: Reading, row: number, top: number, side: Side = place.side): Place {
  return { ...withSpot(place, file.path, spotAt(layout, row, top, side)), side };
}

function intoNeighbour(reading: Reading, by: number): Place {
  const { files, file, place, height } = reading;
  const next = files[files.indexOf(file) + by];
  const item = next && itemsIn(reading, place, next).at(by > 0 ? 0 : -1);
  return next && item
    ? withSpot(place, next.path, { key: item.key, at: item.at, part: 0, offset: by > 0 ? 0 : height })
    : place;
}

/** The next item that passes, through all files and round the end. With `from`, the search begins on that item. */
export function sought(
  reading: Reading,
  by: Direction,
  test: ItemTest,
  from?: { path: string; key: string },
): Place | null {
  const { files, paths, place, cursor, layout, height } = reading;
  const start = Math.max(0, paths.indexOf(from?.path ?? reading.file.path));
  for (let n = 0; n <= files.length; n++) {
    const file = files[(start + n * by + files.length) % files.length] as SubjectFile;
    const items = itemsIn(reading, place, file);
    const key = from?.key ?? cursor.piece.item.key;
    const here = (): number =>
      Math.max(
        0,
        items.findIndex((item) => item.key === key),
      ) + (from ? 0 : by);
    for (let index = n === 0 ? here() : by > 0 ? 0 : items.length - 1; items[index]; index += by) {
      const item = items[index] as Item;
      if (!test(item, file, index)) continue;
      // What is well in view already stays where it is.
      const shown = layout.rows.slice(cursor.top, cursor.top + Math.ceil(height * 0.7));
      const offset = shown.findIndex((pieces) => pieces.new?.item === item || pieces.old?.item === item);
      const spot = { key: item.key, at: item.at, part: 0, offset: offset > 0 ? offset : null };
      return withFocus(withSpot(place, file.path, spot), DIFF);
    }
  }
  return null;
}

export function isRead({ read }: Place, { path, digest }: SubjectFile): boolean {
  return read.get(path) === digest;
}

/** Marks the file as read and goes on to the next that is not, or takes the mark back. */
export function withReadToggled({ place, files, file }: Reading): Place {
  const read = new Map(place.read);
  if (isRead(place, file)) {
    read.delete(file.path);
    return { ...place, read };
  }
  const index = files.indexOf(file);
  const next = [...files.slice(index + 1), ...files.slice(0, index)].find((one) => !isRead(place, one));
  return withFile({ ...place, read: read.set(file.path, file.digest) }, (next ?? file).path);
}
