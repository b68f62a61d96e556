import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { createRepo } from '../support/repo.ts';
import { brokenSum, call, lacksSandbox, openProver, report, SUM } from './support.ts';

describe.skipIf(lacksSandbox)('proving', () => {
  test('reproduces a regression, and tells a fix from an edit that is none', async () => {
    const { prover, prove, outputOf, lifetime } = await openProver(brokenSum());
    expect(await prover.prepare()).toBeNull();
    const [proof, tree] = await Promise.all([prove('sh ./t/proof.sh', { './t/proof.sh': SUM }), outputOf('pwd')]);
    expect(proof).toMatchObject({
      state: 'reproduced',
      cause: null,
      runs: 3,
      base: { result: 'right', actual: '"5"' },
      change: { result: 'wrong', expected: '"5"', actual: '"-1"' },
    });
    const rerunWith = (text, line = 1) => prover.rerun(proof, { path: 'sum.sh', line, endLine: line, text }, call);
    expect(await rerunWith('add() { expr $1 + $2; }')).toMatchObject({ result: 'right' });
    expect(await rerunWith('add() { expr $1 - $2; }')).toMatchObject({ result: 'wrong' });
    expect(await rerunWith('', 2)).toBeNull();
    expect((await prove('true', { 'sum.sh': '' })).cause).toContain('must be new');
    await lifetime.end();
    expect(existsSync(join(tree, '../../..'))).toBe(false);
    expect((await prove(SUM)).state).toBe('not_run');
  });

  test('gives a script nothing but the code by which to tell the sides or the runs apart', async () => {
    const { prove } = await openProver(brokenSum());
    const traces = [
      'pwd; env | sort; ls -A . .. "$HOME" "$TMPDIR" /tmp /dev/shm',
      'for f in sum.sh .gitignore .git; do date -r $f +%s%N; done',
      'git log --format=raw; git status --short; git ls-files -s',
      '[ sum.sh -nt .gitignore ] && echo newer; cut -d" " -f4- /proc/self/mountinfo',
      'touch left ../left "$HOME/left" "$TMPDIR/left" /tmp/left /dev/shm/left',
    ];
    // Its `expected` holds all that it found, and has to be the same in all six runs.
    const found = `$({ ${traces.join('; ')}; } 2>&1 | cksum | tr -d ' ')`;
    const proof = await prove(`t=${found}; . ./sum.sh; ${report('5$t', '$(add 2 3)$t')}`);
    expect(proof).toMatchObject({ state: 'reproduced', cause: null });
  });

  test('does not take a script that reads the source for one that runs it', async () => {
    const { prove } = await openProver(brokenSum());
    const proof = await prove(report(0, "$(grep -c '1 - ' sum.sh)"));
    expect(proof).toMatchObject({ state: 'not_reproduced', cause: expect.stringContaining('reads the source') });
  });

  test('never calls a broken, silent, endless or flaky script reproduced', async () => {
    const repo = brokenSum().write({ 'node_modules/coin': '0' });
    const { prover, prove } = await openProver(repo);
    const causeOf = async (proving) => {
      const { state, cause } = await proving;
      return `${state}: ${cause}`;
    };
    expect(await causeOf(prove('if'))).toMatch(/^not_reproduced: .*code 2 and printed no PROOF line/);
    expect(await causeOf(prove('. ./sum.sh; [ $(add 2 3) = 5 ]'))).toMatch(/^not_reproduced: .*printed no PROOF line/);
    const hasty = await openProver(repo, { limits: { seconds: 1 } });
    expect(await causeOf(hasty.prove(`${SUM}; sleep 30`))).toMatch(/^not_reproduced: .*did not end within 1 second/);

    const flaky = { files: [], command: `. ./sum.sh; ${report(5, '$(add 2 $((3 + $(cat node_modules/coin))))')}` };
    const onActivity = (activity) => activity === 'run 2 on the base' && repo.write({ 'node_modules/coin': '1' });
    expect(await causeOf(prover.prove(flaky, { ...call, onActivity }))).toMatch(/^not_reproduced: It is flaky/);
  });

  test('shows what has no base, and runs nothing without a tree', async () => {
    const repo = createRepo(null).write({ 'sum.sh': 'add() { echo 0; }\n' });
    expect(await (await openProver(repo)).prove(SUM)).toMatchObject({ state: 'shown', base: null, runs: 3 });
    const { prove } = await openProver(brokenSum(), { setup: 'echo no compiler; false' });
    expect(await prove(SUM)).toMatchObject({ state: 'not_run', cause: expect.stringMatching(/setup.*no compiler/s) });
  });

  test.for([null, 'cat packages/sum/index.js >packages/sum/built.js'])(
    "resolves a workspace's packages to the frozen tree, with setup %s",
    async (setup) => {
      const repo = createRepo({ '.gitignore': 'node_modules\nbuilt.js\n', 'packages/sum/index.js': 'exports.v = 5' });
      repo.write({
        'packages/sum/index.js': 'exports.v = 6',
        'packages/sum/built.js': 'exports.v = "borrowed"',
        'node_modules/plugin/index.js': 'module.exports = require("sum")',
        'node_modules/.cache/old': '',
        'node_modules/.env': '',
      });
      mkdirSync(join(repo.root, 'node_modules/@shop'));
      symlinkSync('../packages/sum', join(repo.root, 'node_modules/sum'));
      symlinkSync(join(repo.root, 'packages/sum'), join(repo.root, 'node_modules/@shop/sum'));
      const { prover, prove } = await openProver(repo, { setup });
      repo.write({ 'packages/sum/index.js': 'exports.v = "the user\'s"' });
      const script = `
        const fs = require('node:fs');
        fs.mkdirSync('node_modules/.vite-temp', { recursive: true });
        fs.writeFileSync('node_modules/.vite-temp/config', '', { flag: 'wx' });
        const names = ['sum', '@shop/sum', 'plugin', ...(fs.existsSync('packages/sum/built.js') ? ['sum/built.js'] : [])];
        const actual = [...names.map((name) => require(name).v), ...['.cache/old', '.env'].filter((name) => fs.existsSync('node_modules/' + name))];
        console.log('PROOF', JSON.stringify({ expected: names.map(() => 5), actual }));
        process.exit(actual.every((value) => value === 5) ? 0 : 1);`;
      const proof = await prove('node proof.cjs', { 'proof.cjs': script });
      expect(proof).toMatchObject({ state: 'reproduced', change: { actual: setup ? '[6,6,6,6]' : '[6,6,6]' } });
      if (!setup) return;
      const fix = { path: 'packages/sum/index.js', line: 1, endLine: 1, text: 'exports.v = 5' };
      expect(await prover.rerun(proof, fix, call)).toMatchObject({ result: 'right' });
    },
  );
});
