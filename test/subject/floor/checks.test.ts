import { expect, it } from 'vitest';
import { floorChecksOf } from '../../../src/subject/floor/checks.ts';
import { screenFile } from '../../../src/subject/floor/screen.ts';
import { fileOf, subjectOf } from '../../support/hunks.ts';

const [open, middle, close] = ['<', '=', '>'].map((mark) => mark.repeat(7));
const conflict = [`+${open} HEAD`, ' ours', `+${middle}`, '+theirs', `+${close} topic`];
const unsigned = { id: 'unsigned', pattern: 'alg: *none', title: 'Unsigned token', dimension: 'security' };

it.each([
  ['a whole conflict', 'a.ts', conflict, [1]],
  ['a conflict in prose', 'a.md', conflict, [1]],
  ['a forgotten end', 'a.ts', [' code', `+${close} topic`], [2]],
  ['an underline', 'a.md', ['+Heading', `+${middle}`], []],
  ['a fenced example', 'a.md', ['+```', ...conflict, '+```'], []],
  ['a removed conflict', 'a.ts', conflict.map((line) => line.replace('+', '-')), []],
  ['a banner', 'a.ts', [`+${open}${open}`, `+${close} ${close}`], []],
])('conflict markers: %s', async (_name, path, lines, expected) => {
  const { hits } = await screenFile(fileOf(path, lines), { secrets: { allow: [] } });
  expect(hits.map((hit) => hit.line)).toEqual(expected);
  expect(floorChecksOf(subjectOf([fileOf(path)], hits), []).map(({ name, state }) => [name, state])).toEqual([
    ['secrets', 'passed'],
    ['conflict markers', expected.length > 0 ? 'failed' : 'passed'],
  ]);
});

it('finds forbidden patterns on added lines of code alone', () => {
  const lines = [' alg: none', '-alg: none', '+fine', '+  sign({ alg: none })'];
  const checks = floorChecksOf(subjectOf([fileOf('a.ts', lines), fileOf('SECURITY.md', lines)]), [unsigned]);
  expect(checks.at(-1)).toMatchObject({
    state: 'failed',
    hits: [{ path: 'a.ts', line: 3, quote: 'sign({ alg: none })', title: 'Unsigned token' }],
  });
});

it.each([795, 996, 50_000])('finds a pattern at column %i of a minified line, and quotes that stretch', (column) => {
  const line = `+${'a'.repeat(column)}alg: none${'b'.repeat(5000)}`;
  const [hit] = floorChecksOf(subjectOf([fileOf('a.js', [line])]), [unsigned]).at(-1).hits;
  expect(hit.quote).toContain('alg: none');
  expect(hit.quote.length).toBeLessThan(300);
});

it('passes with a forbidden pattern in a test, which is low', () => {
  const checks = floorChecksOf(subjectOf([fileOf('src/jwt.test.ts', ['+reject({ alg: none })'])]), [unsigned]);
  expect(checks.at(-1)).toMatchObject({ state: 'passed', hits: [{ severity: 'low' }] });
});
