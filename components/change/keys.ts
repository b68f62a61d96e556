import type { SubjectFile } from '../../src/subject/subject.ts';
import type { Controls } from '../app/controls.ts';
import { type Binding, GENERAL } from '../keys/binding.ts';
import { PANE_KEYS, type PaneContext } from '../panes/pane-keys.ts';
import { textBox, textOf } from '../text/text-box.ts';
import { spotAt } from './cursor.ts';
import { startsEdit } from './items.ts';
import { atRow, type Direction, type ItemTest, sought, withReadToggled } from './moves.ts';
import { DIFF, type Place, type PlaceUpdate, withFile, withFocus, withSpot } from './place.ts';
import type { Reading } from './reading.ts';
import { matching, patternOf } from './search.ts';
import { widen, widenRefusal } from './widen.ts';

/** What the keys of a change act on. */
export interface ChangeContext extends Reading, PaneContext {
  controls: Controls;
  readFile?: (path: string) => Promise<string | null>;
  update: PlaceUpdate;
  go: (place: Place) => void;
  close: () => void;
}

export const CHANGE = 'In the change';
const group = CHANGE;

export const CHANGE_KEYS: readonly Binding<ChangeContext>[] = [
  {
    keys: [';', ','],
    help: 'Next or previous match',
    group,
    hint: ['; ,', 'match'],
    urgent: true,
    refusal: ({ place }) => (textOf(place.search) === '' ? 'Search with / first.' : null),
    run: (context, key) => nextMatch(context, key === ';' ? 1 : -1),
  },
  {
    keys: [']', '['],
    help: 'Next or previous file',
    group,
    hint: ['[ ]', 'file'],
    hinted: ({ files }) => files.length > 1,
    run({ files, file, place, go, controls }, key) {
      const next = files[files.indexOf(file) + (key === ']' ? 1 : -1)];
      if (next) go(withFile(place, next.path));
      else controls.say(`This is the ${key === ']' ? 'last' : 'first'} file.`, 'warn');
    },
  },
  {
    keys: ['}', '{'],
    help: 'Next or previous hunk',
    group,
    hint: ['{ }', 'hunk'],
    hinted: ({ file }) => file.status !== 'document',
    run: (context, key) => seek(context, key === '}' ? 1 : -1, startsEdit, 'No line has changed.'),
  },
  {
    keys: ['J', 'K'],
    help: 'Next or previous finding',
    group,
    hint: ['J/K', 'finding'],
    hinted: ({ files, findingsIn }) => files.some((file) => findingsIn(file).length > 0),
    run: (context, key) =>
      seek(context, key === 'J' ? 1 : -1, ({ kind }) => kind === 'finding', 'No finding has a place in the change.'),
  },
  {
    keys: ['t'],
    help: 'Mark the file as read, or unread',
    group,
    hint: ['t', 'read'],
    run: (context) => context.go(withReadToggled(context)),
  },
  {
    keys: ['+', '=', '-'],
    shown: '+ -',
    help: 'More or less context',
    group,
    hint: ['+/-', 'context'],
    refusal: widenRefusal,
    run: widen,
  },
  { keys: ['W'], help: 'Toggle the whole file', group, refusal: widenRefusal, run: widen },
  {
    keys: ['/'],
    help: 'Search lines and paths',
    group,
    hint: ['/', 'search'],
    run({ place, file, layout, cursor, go }) {
      const spot = spotAt(layout, cursor.row, cursor.top, place.side);
      go(withFocus({ ...place, search: textBox(), searchFrom: { path: file.path, spot } }, DIFF));
    },
  },
  {
    keys: ['S'],
    help: 'Toggle side by side',
    group,
    refusal: ({ file }) => (hasTwoSides(file) ? null : 'This file has only one side to show.'),
    run: ({ place, layout, go }) => go({ ...place, isSplit: !layout.isSplit }),
  },
  {
    keys: ['left', 'right'],
    help: 'Go to the old or new side',
    group,
    applies: ({ layout, panes }) => layout.isSplit && panes.focused === DIFF,
    run: (context, key) =>
      context.go(atRow(context, context.cursor.row, context.cursor.top, key === 'left' ? 'old' : 'new')),
  },
  {
    keys: ['enter'],
    help: 'Open the file, finding or hidden lines',
    group,
    refusal: (context) =>
      context.panes.focused === DIFF && context.cursor.piece.item.kind === 'gap' ? widenRefusal(context) : null,
    run(context) {
      if (context.panes.focused !== DIFF) return context.go(withFocus(context.place, DIFF));
      return context.cursor.piece.item.kind === 'gap' ? widen(context, '+') : undefined;
    },
  },
];

/** The panes' own keys, less those that mean something else here, and the way out. */
export const MOVING_KEYS: readonly Binding<ChangeContext>[] = [
  ...PANE_KEYS.filter(({ keys }) => !keys.includes(']')),
  {
    keys: ['esc'],
    help: 'Back: end the range, the search or the zoom, then leave the change',
    group: GENERAL,
    hint: ['esc', 'back'],
    run({ place, go, close, panes }) {
      if (place.anchor !== null) go({ ...place, anchor: null });
      else if (textOf(place.search) !== '') go({ ...place, search: textBox() });
      else if (place.panes.zoomed) panes.move({ type: 'zoom' });
      else close();
    },
  },
];

export const SEARCH_KEYS: readonly Binding<ChangeContext>[] = [
  {
    keys: ['enter'],
    help: 'Keep the search',
    group,
    hint: ['⏎', 'keep'],
    run: ({ place, go }) => go({ ...place, searchFrom: null }),
  },
  {
    keys: ['down', 'up'],
    help: 'Next or previous match',
    group,
    hint: ['↑/↓', 'match'],
    run: (context, key) => nextMatch(context, key === 'down' ? 1 : -1),
  },
  {
    keys: ['esc'],
    help: 'Go back to where the search began',
    group,
    hint: ['esc', 'cancel'],
    run({ place, go }) {
      const { searchFrom: from } = place;
      go({ ...(from ? withSpot(place, from.path, from.spot) : place), search: textBox(), searchFrom: null });
    },
  },
];

export function hasTwoSides({ status, added, removed }: SubjectFile): boolean {
  return (status === 'modified' || status === 'renamed') && added + removed > 0;
}

function nextMatch(context: ChangeContext, by: Direction): void {
  const pattern = patternOf(context.place.search);
  if (pattern) seek(context, by, matching(pattern), 'Nothing matches.');
}

function seek(context: ChangeContext, by: Direction, test: ItemTest, none: string): void {
  const found = sought(context, by, test);
  if (found) context.go(found);
  else context.controls.say(none, 'warn');
}
