import { plain } from '../../src/common/text.ts';
import { graphemesOf, type Row, type Span, span } from '../text/row.ts';

/** The text on either side of the cursor. */
export interface TextBox {
  before: string;
  after: string;
}

export type TextEdit = { key: string } | { paste: string };

// More than any box can show on one side of its cursor.
const VISIBLE = 2000;

export function textBox(text = ''): TextBox {
  return { before: text, after: '' };
}

export function textOf({ before, after }: TextBox): string {
  return before + after;
}

/** The editing keys of a shell's command line. */
export function editText(box: TextBox, edit: TextEdit): TextBox {
  const { before, after } = box;
  if ('paste' in edit) return { before: before + plain(edit.paste.replace(/\r\n?/g, '\n')), after };
  const letterBefore = (): number => graphemesOf(before.slice(-32)).at(-1)?.length ?? 0;
  const letterAfter = (): number => graphemesOf(after.slice(0, 32))[0]?.length ?? 0;
  const wordBefore = (): number => /\S*\s*$/.exec(before.slice(-200))?.[0].length ?? 0;
  const lineBefore = before.length - before.lastIndexOf('\n') - 1;
  const lineAfter = `${after}\n`.indexOf('\n');
  const moved = (by: number): TextBox => ({
    before: textOf(box).slice(0, before.length + by),
    after: textOf(box).slice(before.length + by),
  });
  switch (edit.key) {
    case 'left':
      return moved(-letterBefore());
    case 'right':
      return moved(letterAfter());
    case 'ctrl+left':
    case 'alt+left':
    case 'alt+b':
      return moved(-wordBefore());
    case 'ctrl+right':
    case 'alt+right':
    case 'alt+f':
      return moved(/^\s*\S*/.exec(after)?.[0].length ?? 0);
    case 'home':
    case 'ctrl+a':
      return moved(-lineBefore);
    case 'end':
    case 'ctrl+e':
      return moved(lineAfter);
    case 'backspace':
      return { before: moved(-letterBefore()).before, after };
    case 'ctrl+w':
    case 'alt+backspace':
      return { before: moved(-wordBefore()).before, after };
    case 'ctrl+u':
      return { before: moved(-lineBefore).before, after };
    case 'delete':
    case 'ctrl+d':
      return { before, after: after.slice(letterAfter()) };
    case 'ctrl+k':
      return { before, after: after.slice(lineAfter) };
    case 'ctrl+j':
    case 'alt+enter':
      return { before: `${before}\n`, after };
    default:
      return Array.from(edit.key).length === 1 ? { before: before + plain(edit.key), after } : box;
  }
}

/** At most `height` rows, the cursor's among them. */
export function textBoxRows(box: TextBox, width: number, height: number, placeholder = '', active = true): Row[] {
  const cursor = (letter: string): Span => (active ? span(letter, 'inverse') : span(letter));
  if (textOf(box) === '') return [[span('› ', 'accent', 'bold'), cursor(' '), span(placeholder, 'muted')]];
  const before = graphemesOf(box.before.slice(-VISIBLE));
  const letters = [...before, ...graphemesOf(box.after.slice(0, VISIBLE)), '\n'];
  const rows: Span[][] = [[]];
  let used = 0;
  let cursorRow = 0;
  for (const [index, letter] of letters.entries()) {
    const cell = index === before.length ? cursor(letter) : span(letter);
    if (used + cell.width > width - 2) {
      rows.push([]);
      used = 0;
    }
    if (index === before.length) cursorRow = rows.length - 1;
    rows.at(-1)?.push(cell);
    used = letter === '\n' ? width : used + cell.width;
  }
  const top = Math.max(0, cursorRow - height + 1);
  return rows.slice(top, top + height).map((row, y) => [span(top + y === 0 ? '› ' : '  ', 'accent', 'bold'), ...row]);
}
