import { expect, test } from 'vitest';
import { closest } from '../../src/common/suggest.ts';

test.each([
  ['memebrs', 'members'],
  ['MEMBER', 'members'],
  ['inti', 'init'],
  ['min-score', 'min_score'],
  ['security', null],
  ['', null],
])('"%s" is taken for %s', (word, meant) => {
  expect(closest(word, ['members', 'init', 'min_score'])).toBe(meant);
});
