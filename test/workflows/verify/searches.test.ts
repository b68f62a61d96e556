import { expect, test } from 'vitest';
import { rerunSearches } from '../../../src/workflows/verify/searches.ts';

const FILES = { 'src/a.js': 'legacy(1);\nkeep(2);\n', 'srcs/b.js': 'other(3);\n' };
const workspace = { paths: () => Object.keys(FILES), read: (path) => FILES[path] ?? null };
const patch = { kind: 'patch', files: [{ path: 'src/a.js', hunks: [{ lines: ['-legacy(1);', '+modern(1);'] }] }] };

test.each([
  ['modern(', './src/', 'found', null],
  ['keep(', 'src\\a.js', 'found', null],
  ['legacy(', null, 'not_found', null],
  ['other(', 'src', 'not_found', null],
  ['other(', '.', 'not_found', 'it does stand in srcs/b.js'],
  ['mod.*', null, 'found', 'it is not there'],
  ['anything', 'missing.js', 'not_found', 'there is no such file or folder'],
  ['keep(', '../src', 'found', 'there is no such file or folder'],
  [' ; ', null, 'found', 'a pattern is one line of 3 to 200 characters'],
])('%s in %s, said to be %s', (pattern, path, result, problem) => {
  expect(rerunSearches([{ claim: 'Sound', pattern, path, result }], patch, workspace)[0].problem).toBe(problem);
});
