import { memo } from '../text/memo.ts';
import { editText, type TextBox, type TextEdit, textOf } from '../text/text-box.ts';
import type { Item } from './items.ts';
import { type ItemTest, sought } from './moves.ts';
import { type Place, withSpot } from './place.ts';
import { type Contents, itemsIn, type Reading } from './reading.ts';

const LONGEST_SEARCH = 500;

/** The typed text as it stands. Its case matters only if it has a capital. */
export const patternOf = memo((box: TextBox): RegExp | null => {
  const text = textOf(box).slice(0, LONGEST_SEARCH);
  if (text === '') return null;
  return new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), text === text.toLowerCase() ? 'i' : '');
});

/** A line that holds the text, or the top of a file whose path does. */
export function matching(pattern: RegExp): ItemTest {
  return (item, { path }, index) =>
    (item.kind === 'line' && pattern.test(item.text)) || (index === 0 && pattern.test(path));
}

export const matchesOf = memo((contents: Contents, surroundings: Place['surroundings'], pattern: RegExp): Item[] => {
  const test = matching(pattern);
  return contents.files.flatMap((file) =>
    itemsIn(contents, { surroundings }, file).filter((item, index) => test(item, file, index)),
  );
});

/** As the search is typed, the cursor goes to the first match from where it began. */
export function withSearchEdited(reading: Reading, edit: TextEdit): Place {
  const { searchFrom } = reading.place;
  if (!searchFrom) return reading.place;
  const place = { ...reading.place, search: editText(reading.place.search, edit) };
  const pattern = patternOf(place.search);
  const found =
    pattern && sought({ ...reading, place }, 1, matching(pattern), { path: searchFrom.path, key: searchFrom.spot.key });
  return found ?? withSpot(place, searchFrom.path, searchFrom.spot);
}
