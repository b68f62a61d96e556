import { type ReactNode, useMemo, useState } from 'react';
import type { Finding } from '../../src/findings/finding.ts';
import type { SubjectFile } from '../../src/subject/subject.ts';
import { useControls } from '../app/controls.ts';
import { useLayer } from '../app/layer.ts';
import { Screen } from '../app/screen.tsx';
import { bindKeys, type Key } from '../keys/binding.ts';
import { helpKey } from '../keys/general-keys.tsx';
import type { Mouse } from '../keys/key-names.ts';
import { COLUMN_GAP } from '../panes/column.tsx';
import { CHROME } from '../panes/frame.tsx';
import { PaneGrid } from '../panes/pane-grid.tsx';
import { cursorIn, withCursor } from '../panes/pane-state.ts';
import { type PaneLayout, type Panes, usePanes } from '../panes/use-panes.ts';
import { markdownRows } from '../text/markdown.ts';
import { memo } from '../text/memo.ts';
import { type Row, type Size, span } from '../text/row.ts';
import { textOf } from '../text/text-box.ts';
import { cursorAt } from './cursor.ts';
import { type Item, NO_FINDINGS } from './items.ts';
import { CHANGE_KEYS, type ChangeContext, hasTwoSides, MOVING_KEYS, SEARCH_KEYS } from './keys.ts';
import { layOut } from './layout.ts';
import { atRow, isRead, moved, wheeled } from './moves.ts';
import { DiffPane, ExplanationPane, FilesPane } from './panes.tsx';
import { DIFF, FILES, NEW_PLACE, type Place, type PlaceUpdate, withFile, withFocus } from './place.ts';
import { contentsOf, itemsIn, type Reading } from './reading.ts';
import { withSearchEdited } from './search.ts';

export interface ChangeViewProps {
  /** A file that keeps its identity is not laid out again. */
  files: readonly SubjectFile[];
  findings?: readonly Finding[];
  /** How many could have raised a finding, for its "2/3". */
  members?: number;
  /** The ids of the findings that are selected for a decision. */
  selected?: readonly string[];
  /** Markdown, in a pane above the files. */
  explanation?: { title: string; text: string };
  /** Stands before a file's name, in the list and over its diff. */
  markOf?: (file: SubjectFile) => Row;
  /** Keys that come before the view's own. `context.file` is the file under the cursor. */
  keys?: (context: ChangeContext) => readonly Key[];
  /** The whole new text of a file, masked. Without it the context cannot widen. */
  readFile?: (path: string) => Promise<string | null>;
  header?: { element: ReactNode; height: number };
  /** `useState(NEW_PLACE)` of a parent, for a place that outlasts the view. */
  state?: readonly [Place, PlaceUpdate];
  onClose: () => void;
}

const EXPLANATION = 'explanation:';
const LIST_BESIDE_DIFF = 110;
const SIDE_BY_SIDE = 140;

/** A whole screen on which to read a change: its files, and the diff of one of them with its findings. */
export function ChangeView(props: ChangeViewProps): ReactNode {
  const { findings = NO_FINDINGS, members, explanation, header } = props;
  const controls = useControls();
  const { size } = useLayer();
  const own = useState(NEW_PLACE);
  const [kept, update] = props.state ?? own;
  const contents = contentsOf(props.files, findings);
  const file = contents.files[Math.max(0, contents.paths.indexOf(kept.path ?? ''))] as SubjectFile;
  const place = { ...kept, path: file.path };

  const body = { width: size.width, height: size.height - (header?.height ?? 0) };
  const text = explanation?.text ?? '';
  const told = useMemo(() => markdownRows(text, body.width - CHROME.width), [text, body.width]);
  const { above, list, diff } = measure(body, place, told.length, contents.files.length);
  const isSplit = hasTwoSides(file) && (place.isSplit ?? (diff.width >= SIDE_BY_SIDE && file.added * file.removed > 0));
  const width = isSplit ? Math.floor((diff.width - COLUMN_GAP) / 2) : diff.width;
  const height = Math.max(1, diff.height - (place.searchFrom || textOf(place.search) ? 1 : 0));
  const items = itemsIn(contents, place, file);
  const layout = layoutOf(items, file, width, isSplit, members);
  const cursor = cursorAt(layout, place.spots.get(file.path), height);
  const reading: Reading = { ...contents, place, file, items, layout, cursor, height };

  const markOf = (one: SubjectFile): Row => [
    ...(props.markOf?.(one) ?? []),
    ...(isRead(place, one) ? [span('✓ ', 'good')] : []),
  ];
  const slots = [
    {
      id: FILES,
      weight: list,
      element: (list > 0 || place.panes.zoomed) && <FilesPane reading={reading} markOf={markOf} />,
    },
    {
      id: DIFF,
      weight: body.width - list,
      element: (
        <DiffPane
          reading={reading}
          markOf={markOf}
          contents={contents}
          selected={props.selected}
          isListShown={list > 0}
        />
      ),
    },
  ];
  const top = { id: EXPLANATION, element: <ExplanationPane title={explanation?.title ?? ''} rows={told} /> };
  const grid: PaneLayout = {
    rows: [...(above > 0 ? [{ slots: [top], weight: above }] : []), { slots, weight: body.height - above }],
    home: DIFF,
  };
  const go = (next: Place): void => update(() => next);
  const gridPanes = usePanes(grid, withCursor(place.panes, FILES, file.path), (change) => {
    const panes = change(withCursor(place.panes, FILES, file.path));
    go(withFile({ ...place, panes }, contents.paths[cursorIn(panes, FILES, contents.paths)] ?? file.path));
  });
  const panes: Panes = {
    ...gridPanes,
    move: (move) =>
      move.type === 'scroll' && gridPanes.focused === DIFF ? go(moved(reading, move.key)) : gridPanes.move(move),
  };
  const context: ChangeContext = {
    ...reading,
    controls,
    panes,
    update,
    go,
    readFile: props.readFile,
    close: props.onClose,
  };
  const keys = [...(props.keys?.(context) ?? []), ...bindKeys([...CHANGE_KEYS, ...MOVING_KEYS], context)];

  return (
    <Screen
      keys={
        place.searchFrom ? bindKeys(SEARCH_KEYS, context) : [...keys, ...bindKeys([helpKey(() => ({ keys }))], context)]
      }
      onEdit={(edit) => go(withSearchEdited(reading, edit))}
      onMouse={(mouse) => point(context, mouse)}
    >
      {header?.element}
      <PaneGrid panes={panes} {...body} />
    </Screen>
  );
}

const layoutOf = memo(
  (items: Item[], file: SubjectFile, width: number, isSplit: boolean, members: number | undefined) =>
    layOut(file, items, { width, isSplit, members }),
);

/** The explanation's height, the list's width and the inside of the diff. A narrow window shows the list only in focus. */
function measure(
  body: Size,
  { panes }: Place,
  explained: number,
  files: number,
): { above: number; list: number; diff: Size } {
  const above = explained > 0 ? Math.max(3, Math.min(explained + CHROME.height, Math.floor(body.height * 0.3))) : 0;
  const isBeside = body.width >= LIST_BESIDE_DIFF && files > 1;
  const inFocus = panes.focus === FILES ? Math.floor(body.width / 2) : 0;
  const list = isBeside ? Math.min(50, Math.max(34, Math.floor(body.width / 4))) : inFocus;
  const outer = panes.zoomed ? body : { width: body.width - list, height: body.height - above };
  return { above, list, diff: { width: outer.width - CHROME.width, height: outer.height - CHROME.height } };
}

function point(context: ChangeContext, mouse: Mouse): void {
  const { panes, cursor, layout, height, place, go } = context;
  const hit = panes.locate(mouse);
  if (hit?.pane.id !== DIFF) return panes.point(mouse);
  if (mouse.key !== 'click') return go(wheeled(context, mouse.key));
  const row = cursor.top + hit.row;
  const side = layout.isSplit && hit.column < layout.width + CHROME.width ? 'old' : 'new';
  const isOnRow = hit.row >= 0 && hit.row < height && row < layout.rows.length;
  go(withFocus(isOnRow ? atRow(context, row, cursor.top, side) : place, DIFF));
}
