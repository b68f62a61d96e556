import { existsSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { findProgram } from '../../src/process/find-program.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';
import { faultyBranch, freshClone, source, withNpm } from './support.ts';

const GIT_URL = `git+${pathToFileURL(source.root).href}#${source.git('rev-parse', 'HEAD')}`;

async function expectToWork(bin) {
  const run = async (args, cwd) => {
    const { exitCode, stdout } = await execa(bin, [...args, '--format', 'json'], {
      cwd,
      stdin: 'ignore',
      reject: false,
    });
    return { exitCode, ...JSON.parse(stdout) };
  };
  expect(await run(['demo'], tempFolder())).toMatchObject({ exitCode: 0, scripted: true, outcome: 'fail' });
  const { repo, seats } = faultyBranch();
  const review = await run(['--mode', 'ci', ...seats.args], repo.root);
  expect(review).toMatchObject({ exitCode: 1, outcome: 'fail', findings: [{ path: 'app.js', status: 'standing' }] });

  const installed = dirname(dirname(realpathSync(bin)));
  const filesOf = (root, folder) =>
    readdirSync(join(root, folder), { recursive: true }).sort((a, b) => a.localeCompare(b));
  for (const folder of ['presets', 'personas', 'policies', 'prompts', 'demo', 'examples'])
    expect(filesOf(installed, folder)).toEqual(filesOf(source.root, folder));
  expect(readdirSync(installed)).toEqual(expect.arrayContaining(['LICENSE', 'CHANGELOG.md']));
  expect(findProgram(join(installed, `dist/seccomp/${process.arch}/apply-seccomp`))).not.toBeNull();
  const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of ['ink', 'react', 'zod', '@octokit/rest', '@anthropic-ai/sandbox-runtime'])
    expect(notices).toMatch(new RegExp(`^${name} \\d`, 'm'));
}

describe('council works when installed', () => {
  test('from a tarball, with the clone gone', async () => {
    const [clone, prefix] = [freshClone(), tempFolder()];
    await withNpm('npm', ['pack', '--pack-destination', prefix], { cwd: clone });
    rmSync(clone, { recursive: true });
    const tarball = `./council-room-${version}.tgz`;
    await withNpm('npm', ['install', '--global', '--prefix', prefix, tarball], { cwd: prefix });
    await expectToWork(join(prefix, 'bin/council'));
  });

  test('by npx, from a git URL', async () => {
    const cwd = tempFolder();
    expect((await withNpm('npx', ['--yes', '--allow-git=all', GIT_URL, '--version'], { cwd })).stdout).toBe(version);
    const { stdout } = await withNpm(
      'npx',
      ['--yes', '--allow-git=all', '--package', GIT_URL, '-c', 'command -v council'],
      { cwd },
    );
    expect(stdout).toContain('_npx');
    await expectToWork(stdout);
  });

  test('globally from a git URL, and npm fails rather than leave a dead link', async () => {
    const prefix = tempFolder();
    const install = ['install', '--global', '--allow-git=all', '--prefix', prefix, GIT_URL];
    await expect(withNpm('npm', install, { cwd: prefix })).rejects.toThrow('--install-links GIT_URL');
    expect(existsSync(join(prefix, 'bin/council'))).toBe(false);
    await withNpm('npm', [...install, '--install-links'], { cwd: prefix });
    await expectToWork(join(prefix, 'bin/council'));
  });

  test('into a project, from a git URL', async () => {
    const cwd = tempFolder();
    writeFiles(cwd, { 'package.json': '{ "private": true }', '.npmrc': 'allow-git=root\n' });
    await withNpm('npm', ['install', '--save-dev', GIT_URL], { cwd });
    await expectToWork(join(cwd, 'node_modules/.bin/council'));
  });
});

test.each([
  [['start', '--', '--help'], 'Usage: council'],
  [['test', '--', 'test/common'], 'passed'],
])('on a fresh clone, npm %j works by itself and warns of nothing', async (args, expected) => {
  const cwd = freshClone();
  const { stdout, stderr } = await withNpm('npm', args, { cwd });
  expect(stdout).toContain(expected);
  expect(stderr).toBe('Installing what council needs (first run only)…');
  expect(source.git('-C', cwd, 'status', '--porcelain')).toBe('');
});
