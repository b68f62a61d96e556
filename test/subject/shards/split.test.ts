import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { renderShard } from '../../../src/subject/shards/render.ts';
import { shardSubject } from '../../../src/subject/shards/split.ts';
import { fileOf, subjectOf } from '../../support/hunks.ts';

const filler = (count) => Array.from({ length: count }, (_, index) => `+line ${index}`);
const renderAll = (files, budget, surround) =>
  shardSubject(files, budget).map((shard) => renderShard(subjectOf(files), shard, surround, budget));

describe('shards', () => {
  it('hold every line once, in order and within the budget', () => {
    const line = fc.tuple(
      fc.constantFrom(' ', '+', '-'),
      fc.string({ unit: fc.constantFrom('a', '語'), maxLength: 20 }),
    );
    const hunk = fc.array(
      line.map((parts) => parts.join('')),
      { minLength: 1, maxLength: 40, size: 'max' },
    );
    const changes = fc.array(fc.array(hunk, { maxLength: 4 }), { maxLength: 5 });
    fc.assert(
      fc.property(changes, fc.integer({ min: 200, max: 3000 }), (change, budget) => {
        const files = change.map((hunks, index) => fileOf(`f${index}.ts`, ...hunks));
        const texts = renderAll(files, budget);
        const rows = texts.flatMap((text) => text.split('\n')).filter((row) => /^\d/.test(row));
        expect(rows.map((row) => row.replace(/^\d+/, ''))).toEqual(change.flat(2));
        expect(texts.filter((text) => Buffer.byteLength(text) > budget)).toEqual([]);
        expect(files.filter(({ path }) => !texts.join().includes(`=== ${path}`))).toEqual([]);
      }),
    );
  });

  it('keep a module with its test, and leave out skipped files', () => {
    const paths = ['src/cart.ts', 'src/user.ts', 'test/cart.test.ts', 'test/user.test.ts'];
    const lock = { ...fileOf('package-lock.json'), skipped: 'a lock file' };
    const shards = shardSubject([...paths.map((path) => fileOf(path, filler(50))), lock], 2000);
    expect(shards.map(({ parts }) => parts.map(({ path }) => path))).toEqual([
      ['src/cart.ts', 'test/cart.test.ts'],
      ['src/user.ts', 'test/user.test.ts'],
    ]);
    expect(shardSubject([lock], 2000)).toEqual([]);
  });

  it('send a line over the budget whole, and say that a file is in parts', () => {
    const long = `+${'x'.repeat(900)}`;
    const texts = renderAll([fileOf('a.js', ['+a', long, '+b'])], 200);
    expect(texts.map((text) => text.split('\n').at(-1))).toEqual(['1+a', `2${long}`, '3+b']);
    expect(texts[0]).toContain('in part');
  });
});

describe('rendering', () => {
  it('numbers removed lines as in the old file', () => {
    const file = { ...fileOf('new.ts'), status: 'renamed', oldPath: 'old.ts' };
    file.hunks = [{ oldStart: 7, newStart: 9, heading: 'function f()', lines: [' a', '-b', '+c', ' 4'] }];
    expect(renderAll([file], 1000)).toEqual([
      '=== new.ts (renamed from old.ts)\n@@ function f()\n9 a\n8-b\n10+c\n11 4',
    ]);
  });

  it('keeps a name with a line break on its line', () => {
    const [text] = renderAll([fileOf('a\n=== b.ts\u2028', ['+x'])], 1000);
    expect(text).toBe('=== "a\\n=== b.ts\\u2028" (modified)\n@@\n1+x');
  });

  it('adds at most a tenth to a large diff of short lines, with true numbers', () => {
    const lines = Array.from({ length: 30_000 }, (_, index) => `+${index + 1}`);
    const text = renderAll([fileOf('a.txt', lines)], 100_000).join('\n');
    expect(text.length / lines.join('\n').length).toBeLessThan(1.11);
    const numbered = [...text.matchAll(/^(\d+)\+(\d+)$/gm)];
    expect(numbered.length).toBeGreaterThanOrEqual(3000);
    expect(numbered.filter(([, number, content]) => number !== content)).toEqual([]);
  });

  it('surrounds hunks with the code around them, each line once', () => {
    const source = Array.from({ length: 300 }, (_, index) => `code ${index + 1}`).join('\n');
    const files = [fileOf('a.ts', ['+code 1'], ['+code 101'])];
    const [text] = renderAll(files, 20_000, { read: () => source });
    const expected = source
      .split('\n')
      .slice(0, 161)
      .map((line, index) => `${index + 1}${index % 100 ? ' ' : '+'}${line}`);
    expect(text.split('\n').filter((row) => /^\d/.test(row))).toEqual(expected);
    expect(renderAll(files, 400, { read: () => source })[0].length).toBeLessThanOrEqual(400);
    expect(renderAll(files, 20_000, { read: () => 'another\nfile' })).toEqual(renderAll(files, 20_000));
  });
});
