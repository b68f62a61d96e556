import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { ChangeView } from '../../components/change/change-view.tsx';
import { diffRows } from '../../components/change/rows.ts';
import { span } from '../../components/text/row.ts';
import { addedWhole, countLines } from '../../src/subject/hunks.ts';
import { namedOnly, SKIPPED } from '../../src/subject/skip.ts';
import { showScreen } from '../support/component.tsx';

function changed(path, hunks, more = {}) {
  return { ...namedOnly(path, null, path), status: 'modified', hunks, ...countLines(hunks), ...more };
}

const hunk = (start, ...lines) => ({ oldStart: start, newStart: start, heading: 'function total() {', lines });
const CART = changed('src/cart.ts', [
  hunk(40, ' let sum = 0;', '-sum += item.price;', '+sum += item.cost;', '+log(sum);', ' return sum;'),
]);
const textsOf = (rows) => rows.slice(0, rows.length).map((row) => row.map(({ text }) => text).join(''));

test('rows number both sides, mark the changed words and lose nothing of a long line', () => {
  const rows = diffRows([CART], 60);
  expect(textsOf(rows).slice(1)).toEqual([
    '     @@ 39 lines  function total() {',
    '  40   let sum = 0;',
    '  41 - sum += item.price;',
    '  41 + sum += item.cost;',
    '  42 + log(sum);',
    '  43   return sum;',
  ]);
  const spans = rows.slice(0, rows.length).flat();
  expect(spans.filter(({ tones }) => tones.includes('inverse')).map(({ text }) => text)).toEqual(['price', 'cost']);

  const long = `${'入力は検証されていません 😀 '.repeat(9)}${'x'.repeat(150)}`;
  const wrapped = textsOf(diffRows([changed('a.txt', [hunk(1, `+\u001b[2J${long}`)])], 40)).slice(1);
  expect(wrapped.map((row) => row.slice(7)).join('')).toBe(long);
  expect(Math.max(...wrapped.map((row) => stringWidth(row)))).toBe(40);
});

test('a file without lines to show says why, and a document has no signs', () => {
  const files = [
    changed('new.ts', [], { status: 'renamed', oldPath: 'old.ts' }),
    namedOnly('logo.png', SKIPPED.binary, '1'),
    namedOnly('yarn.lock', SKIPPED.lock, '2'),
    changed('gone.ts', [{ ...hunk(1, '-bye'), newStart: 0 }], { status: 'deleted' }),
    changed('n.ipynb', [hunk(1, '+# %%')], { notebook: { old: [], new: [] } }),
    changed('plan.md', addedWhole('# Plan\n\n- **Ship** it\n').hunks, { status: 'document' }),
  ];
  expect(textsOf(diffRows(files, 90)).join('\n')).toMatch(
    /from old.ts, with the same[^]*A binary file[^]*seats \(lock file\)[^]*is deleted.\n +1 - bye[^]*A notebook[^]*1 {2}Plan\n +2 +\n +3 {2}• Ship it/,
  );
});

test('the view takes an explanation, marks and keys, and fills every size', async () => {
  const taken = [];
  const view = showScreen(
    <ChangeView
      files={[CART, changed('docs/説明.md', [hunk(1, '+needle')])]}
      explanation={{ title: 'The builder says', text: 'I used **cost**.' }}
      markOf={({ path }) => [span(taken.includes(path) ? '[x] ' : '[ ] ')]}
      keys={({ file }) => [{ keys: ['a'], help: 'Take', group: 'Patch', run: () => void taken.push(file.path) }]}
      onClose={() => taken.push('closed')}
    />,
  );
  expect(await view.after()).toMatch(/I used cost[^]*\[ \] src\/cart.ts[^]*41 \+ sum/);
  expect(await view.after('S')).toMatch(/41 - sum \+= item.price; +│ +41 \+ sum \+= item.cost;/);
  expect(await view.after('+')).toContain('Only the changed parts');
  expect(await view.after('/', 'NEE')).toContain('0 matches');
  expect(await view.after('ctrl+u', 'nee', 'enter', 'a')).toMatch(/> +1 \+ needle[^]*1 of 1/);
  expect(await view.after('t', 'shift+tab')).toMatch(/1 read[^]*▸ \[ \] src\/cart.ts +\+2 -1[^]*\[x\] ✓ docs\/説明.md/);
  for (const [width, height] of [
    [59, 15],
    [79, 23],
  ]) {
    await view.resize(width, height);
    expect(view.lines()).toHaveLength(height);
    for (const line of view.lines().slice(0, -1)) expect(stringWidth(line), line).toBe(width);
  }
  await view.after('esc', 'esc');
  expect(taken).toEqual(['docs/説明.md', 'closed']);
});
