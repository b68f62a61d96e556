import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { markdownRows } from '../../components/text/markdown.ts';
import { paint } from '../../components/text/paint.ts';
import { fit, span } from '../../components/text/row.ts';
import { editText, textBox, textBoxRows, textOf } from '../../components/text/text-box.ts';
import { wrap } from '../../components/text/wrap.ts';

const bare = (row) => row.map(({ text }) => text).join('');
const PIECES = [
  'a',
  'word',
  ' ',
  '日本語',
  '。',
  '한글',
  'é',
  '🙂',
  '👍🏽',
  '❤️',
  '\n',
  '\t',
  '\r',
  '\u0007',
  '\u001b[2J',
  '\u001b]0;x\u0007',
  '\u202e',
  '**',
  '`',
  '- ',
];
const awkward = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 60 });
const width = fc.integer({ min: 8, max: 60 });

test('a fitted row has exactly the width asked for, and no control code', () => {
  fc.assert(
    fc.property(awkward, awkward, width, (a, b, cells) => {
      const line = bare(fit([span(a), span(b, 'bold')], cells));
      expect(stringWidth(line)).toBe(cells);
      expect(line).not.toMatch(/[\u0000-\u001f\u202e]/);
    }),
  );
});

test('wrapping loses no letter and never overflows', () => {
  fc.assert(
    fc.property(awkward, width, (text, cells) => {
      const lines = wrap([span(text)], cells).map(bare);
      expect(lines.join('').replaceAll(' ', '')).toBe(span(text).text.replaceAll(' ', ''));
      for (const line of [...lines, ...markdownRows(text, cells).map(bare)])
        expect(stringWidth(line)).toBeLessThanOrEqual(cells);
    }),
  );
});

test('Markdown becomes styles, bullets and code', () => {
  const rows = markdownRows('## Risks\n- the **id** reaches `query`, in a_b_c\n```ts\nconst a = *b*;\n```', 24);
  expect(rows.map((row) => bare(row).trimEnd())).toEqual([
    'Risks',
    '• the id reaches query,',
    '  in a_b_c',
    '│ const a = *b*;',
  ]);
  expect(rows[1].find(({ text }) => text === 'id').tones).toEqual(['bold']);
});

test('without colour, weight and inversion remain', () => {
  const row = [span('FAIL', 'bad', 'inverse'), span('x', 'good')];
  expect(paint(row, false)).toBe('\u001b[7mFAIL\u001b[0mx');
  expect(paint(row, true)).toContain('\u001b[31m');
});

test('the text box edits by letter, word and line', () => {
  const typed = (start, ...keys) => textOf(keys.reduce((box, key) => editText(box, { key }), textBox(start)));
  expect(typed('日本👨‍👩‍👧', 'backspace', 'left', 'x')).toBe('日x本');
  expect(typed('one two three', 'ctrl+w', 'home', 'delete', 'alt+f', 'ctrl+k')).toBe('ne');
  expect(typed('first', 'ctrl+j', 'a', 'b', 'ctrl+u', 'c', 'pageup')).toBe('first\nc');
  expect(textOf(editText(textBox(), { paste: 'a\r\nb\rc\u001b[31m' }))).toBe('a\nb\nc');
});

test('the text box keeps its cursor in view', () => {
  expect(textBoxRows(textBox('1\n2\n3\n4'), 20, 2).map((row) => bare(row).trim())).toEqual(['3', '4']);
});
