import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { outputFiles, writeOutputFiles } from '../../../src/cli/output/files.ts';
import { checkOutputs } from '../../../src/cli/output/result.ts';
import { exitCodeOf } from '../../../src/report/exit-code.ts';
import { tempFolder, writeFiles } from '../../support/repo.ts';

test.each([
  ['pass', true, {}, 0],
  ['fail', true, {}, 1],
  ['fail', false, {}, 0],
  ['fail', false, { turns: [] }, 1],
  ['fail', false, { quorum: 2 }, 1],
  ['fail', false, { checks: [{ name: 'npm test', state: 'not_run' }] }, 1],
  ['fail', true, { on_fail: 'warn' }, 0],
  ['fail', true, { on_inconclusive: 'warn' }, 1],
  ['fail', true, { override: { outcome: 'pass' } }, 0],
  ['pass', true, { override: { outcome: 'fail' } }, 1],
  ['inconclusive', false, {}, 3],
  ['inconclusive', true, { on_fail: 'warn' }, 3],
  ['inconclusive', true, { on_inconclusive: 'warn' }, 0],
  ['pass', true, { status: 'running' }, 3],
  ['pass', true, { status: 'interrupted', on_inconclusive: 'warn' }, 130],
])('%s, gating %s, with %j exits %i', (outcome, gating, given, code) => {
  const { on_fail = 'block', on_inconclusive = 'block', quorum = 1, ...rest } = given;
  const rules = { gate: { on_fail, on_inconclusive }, quorum, doneWhen: [] };
  const review = {
    subject: { kind: 'question' },
    shards: [{}],
    checks: [],
    participants: [{ id: 'a', role: 'member', replacedBy: null }],
    turns: [{ participant: 'a', round: 0, shard: 0, status: 'answered', answer: {} }],
  };
  const state = { status: 'finished', decision: { outcome }, rules, ...review, ...rest };
  expect(exitCodeOf(state, gating)).toBe(code);
});

test("a file's format is its own, else the flag's, else its name's", () => {
  const formats = (flags) => outputFiles(flags).map(({ format }) => format);
  expect(formats({ output: ['JSON=a=b.md', 'c.MD', 'd', './e=f.json'] })).toEqual(['json', 'markdown', 'text', 'json']);
  expect(formats({ format: 'ndjson', output: ['a.json', 'text=b'] })).toEqual(['ndjson', 'text']);
});

test('an output that cannot work is refused beforehand, and nothing is touched', () => {
  const folder = tempFolder();
  const file = join(folder, 'old.md');
  writeFiles(folder, { 'old.md': 'Old' });
  const check =
    (...output) =>
    () =>
      checkOutputs({ output });
  expect(check('jsn=a')).toThrow('"jsn" is not a format');
  expect(check('json=')).toThrow('names no file');
  expect(check(folder)).toThrow('it is a folder');
  expect(check(join(file, 'a.md'))).toThrow('is not a folder');
  expect(check(file, `json=${file}`)).toThrow('twice');
  expect(check(file, join(folder, 'new/deep/a.md'))).not.toThrow();
  expect(readFileSync(file, 'utf8')).toBe('Old');
});

test('a file that fails does not cost the next', () => {
  const folder = tempFolder();
  const files = outputFiles({ output: [folder, join(folder, 'new/a.json')] });
  expect(() => writeOutputFiles(files, (format) => format)).toThrow('Cannot write --output');
  expect(readFileSync(join(folder, 'new/a.json'), 'utf8')).toBe('json');
});
