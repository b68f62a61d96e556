import { spawnSync } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { Lifetime } from '../../src/process/lifetime.ts';
import { Prover } from '../../src/proof/prover.ts';
import { freezeRepo } from '../support/frozen.ts';
import { createRepo } from '../support/repo.ts';

/** Asked without council's code, so that a fault in it fails these tests and never skips them. */
export const lacksSandbox =
  spawnSync('/usr/bin/unshare', [
    '-Ur',
    'bwrap',
    '--unshare-all',
    '--ro-bind',
    '/',
    '/',
    '--proc',
    '/proc',
    '/bin/true',
  ]).status !== 0;

export const call = { signal: new AbortController().signal };

/** A change that makes `add` subtract. */
export function brokenSum(files = {}) {
  return createRepo({
    'sum.sh': 'add() { echo $(($1 + $2)); }\n',
    '.gitignore': '.env\nnode_modules\n',
    ...files,
  }).write({
    'sum.sh': 'add() { echo $(($1 - $2)); }\n',
  });
}

export async function openProver(repo, { setup = null, limits = {} } = {}) {
  const { subject, folders, project } = await freezeRepo(repo);
  const lifetime = new Lifetime();
  onTestFinished(() => lifetime.end());
  const prover = new Prover({ subject, folders, config: project.config, setup }, lifetime, limits);
  const prove = (command, files = {}) =>
    prover.prove({ command, files: Object.entries(files).map(([path, content]) => ({ path, content })) }, call);
  /** What a command prints on the change. */
  const outputOf = async (command, files = {}) => {
    const { change, cause } = await prove(command, files);
    if (!change) throw new Error(cause);
    return change.output;
  };
  return { prover, prove, outputOf, folders, lifetime };
}

/** Shell text that ends as a proof does, with two shell words as its values. */
export function report(expected, actual) {
  return `e=${expected}; a=${actual}; echo "PROOF {\\"expected\\":\\"$e\\",\\"actual\\":\\"$a\\"}"; [ "$e" = "$a" ]`;
}

export const SUM = `. ./sum.sh; ${report(5, '$(add 2 3)')}`;
