import type { ReactNode } from 'react';
import { count } from '../../src/common/text.ts';
import type { SubjectFile } from '../../src/subject/subject.ts';
import { Pane } from '../panes/pane.tsx';
import { usePane } from '../panes/use-pane.ts';
import { listRows } from '../text/list.ts';
import { gap, joined, type Row, span, spread, widthOf } from '../text/row.ts';
import { textBoxRows } from '../text/text-box.ts';
import { useHighlighter } from '../text/use-highlighter.ts';
import { countsRow, fileRow, pathRow } from './file-row.ts';
import { isRead } from './moves.ts';
import { type Contents, isWithin, type Reading, rangeAt } from './reading.ts';
import { columnRows, type Emphasis } from './rows.ts';
import { matchesOf, patternOf } from './search.ts';

interface ChangePaneProps {
  reading: Reading;
  markOf: (file: SubjectFile) => Row;
}

export function FilesPane({ reading, markOf }: ChangePaneProps): ReactNode {
  const { files, paths, place, findingsIn } = reading;
  const viewport = usePane({ items: paths });
  const read = place.read.size > 0 ? files.filter((file) => isRead(place, file)).length : 0;
  return (
    <Pane
      viewport={viewport}
      title={[span('Files', 'bold')]}
      status={[read > 0 ? [span(`${read} read`, read === files.length ? 'good' : 'muted')] : []]}
      rows={listRows(files, viewport, (file, width) => fileRow(file, markOf(file), findingsIn(file), width))}
    />
  );
}

interface DiffPaneProps extends ChangePaneProps {
  contents: Contents;
  isListShown: boolean;
  selected?: readonly string[];
}

export function DiffPane({ reading, markOf, contents, isListShown, selected = [] }: DiffPaneProps): ReactNode {
  const { files, file, layout, cursor, place, height } = reading;
  const viewport = usePane();
  const range = place.anchor === null ? null : rangeAt(reading);
  const emphasis: Emphasis = {
    highlight: useHighlighter(true),
    findings: reading.findingsIn(file),
    search: patternOf(place.search),
    cursor: viewport.focused ? cursor.piece : undefined,
    isSelected: (item) =>
      item.kind === 'finding' ? selected.includes(item.key) : range !== null && isWithin(item, range),
  };
  const [mark, counts] = [markOf(file), countsRow(file)];
  const path = pathRow(file.path, viewport.width - widthOf(mark) - widthOf(counts) - 10);
  const extra = place.surroundings.get(file.path)?.extra;
  const position = [
    range ? `${count(range.endLine - range.line + 1, 'line')} selected` : '',
    extra ? (extra === Infinity ? 'whole file' : `context +${extra}`) : '',
    files.length > 1 ? `file ${files.indexOf(file) + 1} of ${files.length}` : '',
    files.length > 1 && !isListShown ? 'h lists them' : '',
  ];
  const old = columnRows(layout, 'old', emphasis);
  return (
    <Pane
      viewport={viewport}
      title={[...mark, ...path]}
      status={[counts]}
      position={joined(position.map((text) => [span(text, 'muted')]))}
      top={cursor.top}
      rows={columnRows(layout, 'new', emphasis)}
      aside={layout.isSplit ? { rows: old.slice(cursor.top, cursor.top + height), width: layout.width } : undefined}
      foot={height < viewport.height ? [searchRow(reading, contents, layout.width)] : []}
    />
  );
}

export function ExplanationPane({ title, rows }: { title: string; rows: Row[] }): ReactNode {
  return <Pane viewport={usePane()} title={[span(title, 'bold')]} rows={rows} />;
}

function searchRow({ place, cursor }: Reading, contents: Contents, width: number): Row {
  const pattern = patternOf(place.search);
  const matches = pattern && matchesOf(contents, place.surroundings, pattern);
  const index = matches?.indexOf(cursor.piece.item) ?? -1;
  const tally = index < 0 ? count(matches?.length ?? 0, 'match', 'matches') : `${index + 1} of ${matches?.length}`;
  const end = matches ? [gap(1), span(tally, matches.length > 0 ? 'muted' : 'warn')] : [];
  const [box = []] = textBoxRows(
    place.search,
    width - widthOf(end) - 1,
    1,
    'Search all files',
    place.searchFrom !== null,
  );
  return spread(box, end, width);
}
