import { expect, test } from 'vitest';
import { judge, judgeAgain } from '../../src/proof/judge.ts';
import { startsBuild } from '../../src/proof/limits.ts';
import { readRun } from '../../src/proof/reading.ts';
import { explainFailure } from '../../src/proof/sandbox/remedies.ts';
import { faultOfScript } from '../../src/proof/script.ts';

const read = (output, code) => readRun({ output, code, limit: null });

/** Gives one run for each letter: right, wrong, broken, or right with another `expected`. */
function runsOf(letters) {
  const left = letters.split('');
  const endings = {
    r: ['PROOF {"expected":1,"actual":1}', 0],
    w: ['PROOF {"expected":1,"actual":2}', 1],
    b: ['SyntaxError', 1],
    e: ['PROOF {"expected":2,"actual":2}', 0],
  };
  return { left, next: () => read(...endings[left.shift()]) };
}

test.for([
  ['www', 'rrr', 'reproduced', null],
  ['r', '', 'not_reproduced', 'right on the change'],
  ['b', '', 'not_reproduced', 'printed no PROOF line'],
  ['w', 'e', 'not_reproduced', 'must be the same on both sides'],
  ['www', 'w', 'shown', 'wrong on the base too'],
  ['www', 'b', 'shown', 'does not run on the base'],
  ['wr', 'w', 'not_reproduced', 'flaky'],
  ['w', 'rw', 'not_reproduced', 'flaky'],
  ['wwrr', 'rr', 'not_reproduced', 'flaky'],
  ['wwrw', 'rr', 'not_reproduced', 'reads the source'],
  ['www', 'rrwr', 'not_reproduced', 'reads the source'],
  ['wwbw', 'rrr', 'reproduced', null],
])('%s on the change and %s on the base is %s, with no run to spare', async ([onChange, onBase, state, cause]) => {
  const sides = { change: runsOf(onChange), base: runsOf(onBase) };
  const judged = await judge((side) => sides[side].next(), { withoutBase: null, hasComments: true });
  expect(judged).toMatchObject({ state, cause: cause && expect.stringContaining(cause), runs: onChange.length });
  expect(sides.base.left).toEqual([]);
});

test('a rerun is right only three times over, with the same expectation', async () => {
  const results = ['rrr', 'rrw', 'w', 'e'].map(async (runs) => (await judgeAgain(runsOf(runs).next, '1')).result);
  expect(await Promise.all(results)).toEqual(['right', 'broken', 'wrong', 'broken']);
});

test.for([
  ['PROOF {"actual": {"b": 1.0, "a": []}, "expected": {"a": [], "b": 1}}\r', 0, 'right'],
  ['  sum_test.go:9: PROOF {"expected":9007199254740993,"actual":9007199254740992}', 1, 'wrong'],
  ['.PROOF {"expected": 1, "actual": NaN}', 1, 'wrong'],
  ['PROOF {"expected":"name"}', 1, 'wrong'],
  ['PROOF {"expected":1,"actual":"1"}', 0, 'broken'],
  ['PROOF {"expected":1,"actual":1}', 1, 'broken'],
  ['PROOF {"expected":1,"got":2}', 1, 'broken'],
  ['PROOF {"expected":1,"actual":2}\nPROOF {"expected":1,"actual":2}', 1, 'broken'],
  [`> 3 | print('PROOF {"expected":1,"actual":2}')`, 1, 'broken'],
])('%j with exit code %i is %s', async ([output, code, result]) => {
  expect((await read(output, code)).run.result).toBe(result);
});

test('refuses a script that is empty, too large or out of its tree', () => {
  const faultOf = (...paths) => faultOfScript({ command: 'true', files: paths.map((path) => ({ path, content: '' })) });
  expect(faultOf('./proof.mjs', 'test/proof.test.ts')).toBeNull();
  for (const path of ['/etc/x', '../x', 'a/../../x', '~/x', 'a/.GIT/config', '', 'a/', 'a\nb', 'x'.repeat(300)]) {
    expect(faultOf(path), path).toContain('The path');
  }
  expect(faultOf('a', 'A/b')).toContain('clashes');
  expect(faultOf(...'abcdefghi'.split(''))).toContain('at most 8 files');
  expect(faultOfScript({ command: ' ', files: [] })).toContain('empty');
  expect(faultOfScript({ command: 'true', files: [{ path: 'a', content: 'x'.repeat(70_000) }] })).toContain('bytes');
});

test('gives the time for a build only to a script that starts one', () => {
  const scriptWith = (content) => ({ command: 'python3 proof.py', files: [{ path: 'proof.py', content }] });
  expect(startsBuild({ command: 'cc proof.c && ./a.out', files: [] })).toBe(true);
  expect(startsBuild(scriptWith('run(["make", "-j2"])'))).toBe(true);
  expect(startsBuild(scriptWith('# make it go'))).toBe(false);
});

test("names the command that lifts Ubuntu's restriction", () => {
  const { remedy } = explainFailure('denied', (name) => (name.includes('apparmor') ? '1' : null));
  expect(remedy).toContain('`sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`');
});
