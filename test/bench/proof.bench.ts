import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { Lifetime } from '../../src/process/lifetime.ts';
import { Prover } from '../../src/proof/prover.ts';
import { freezeRepo } from '../support/frozen.ts';
import { createRepo } from '../support/repo.ts';
import { timeInTurn } from '../support/timing.ts';

const [PACKAGES, FILES_EACH, FILE_BYTES] = [1000, 30, 10_500];
const [SOURCES, WORKSPACES] = [2000, 20];
const RUNS = 6;

const SCRIPT = `const actual = require('sum').add(2, 3) + require('package999');
console.log('PROOF', JSON.stringify({ expected: 5, actual }));
process.exit(actual === 5 ? 0 : 1);`;

export async function measure() {
  const repo = createProject();
  const { subject, folders, project } = await freezeRepo(repo);
  const lifetime = new Lifetime();
  const prover = new Prover({ subject, folders, config: project.config, setup: null }, lifetime);
  const began = performance.now();
  const problem = await prover.prepare();
  const preparing = performance.now() - began;
  if (problem) return [{ what: 'A run of a proof', value: 'not measured', baseline: problem.reason }];

  const script = { files: [{ path: 'proof.cjs', content: SCRIPT }], command: 'node proof.cjs' };
  const { proof, bare } = await timeInTurn({
    async proof() {
      const { state, cause } = await prover.prove(script, { signal: lifetime.signal });
      if (state !== 'reproduced') throw new Error(cause);
    },
    bare: () => execa(process.execPath, ['-e', SCRIPT], { cwd: repo.root, reject: false }),
  });
  await lifetime.end();
  const own = proof / RUNS - bare;
  return [
    {
      what: "Council's own cost for one run of a proof, with 300 MB of dependencies",
      value: `${own.toFixed(0)} ms`,
      baseline: `${bare.toFixed(0)} ms for the script alone; ${preparing.toFixed(0)} ms once for the self-test and both trees`,
      target: '500 ms',
      met: own <= 500,
    },
  ];
}

function createProject() {
  const range = (length) => Array.from({ length }, (_, index) => index);
  const sources = range(SOURCES).map((n) => [
    `packages/p${n % WORKSPACES}/file${n}.js`,
    `exports.v = ${n};\n`.repeat(50),
  ]);
  const repo = createRepo(null);
  repo.git('config', 'gc.auto', '0');
  repo.commit({
    ...Object.fromEntries(sources),
    '.gitignore': 'node_modules\n',
    'packages/p0/index.js': 'exports.add = (a, b) => a + b;\n',
  });
  const text = 'module.exports = 0;\n'.padEnd(FILE_BYTES);
  for (const n of range(PACKAGES)) {
    repo.write(Object.fromEntries(range(FILES_EACH).map((m) => [`node_modules/package${n}/${m || 'index'}.js`, text])));
  }
  for (const n of range(WORKSPACES)) repo.write({ [`packages/p${n}/node_modules/own/index.js`]: text });
  symlinkSync('../packages/p0', join(repo.root, 'node_modules/sum'));
  return repo.write({ 'packages/p0/index.js': 'exports.add = (a, b) => a - b;\n' });
}
