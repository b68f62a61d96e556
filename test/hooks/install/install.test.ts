import { chmodSync, existsSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findFolders } from '../../../src/config/folders.ts';
import { installHook, uninstallHook } from '../../../src/hooks/install/install.ts';
import { council } from '../../support/cli.ts';
import { createRepo, tempFolder, writeFiles } from '../../support/repo.ts';
import { scriptedSeats } from '../../support/seats.ts';
import { BLOCK, BOUND, PASS, source } from '../support.ts';

const HOOK = '.git/hooks/pre-commit';
const commit = (cwd, flags, env) => execa('git', ['commit', '-m', 'Try', ...flags], { cwd, env, reject: false });

async function repoWithHook(path, text, mode = 0o755) {
  const repo = createRepo().write({ [path]: text });
  chmodSync(join(repo.root, path), mode);
  return { repo, folders: await findFolders(repo.root) };
}

test('a real `git commit -a` in a worktree is blocked, and goes through once fixed', async () => {
  const seats = scriptedSeats({ first: { rail: [BLOCK, PASS] } }, { rail: { primary: 'first' } });
  const repo = createRepo({ 'src/db.js': '' });
  expect((await council(['hook', 'install', 'git', ...seats.args], { cwd: repo.root })).exitCode).toBe(0);
  const cwd = tempFolder();
  repo.git('worktree', 'add', '-q', '-b', 'side', cwd);

  writeFiles(cwd, source());
  const blocked = await commit(cwd, ['-a']);
  expect(blocked.exitCode).toBe(1);
  expect(blocked.stderr).toContain('src/db.js:3: SQL injection through id');
  expect(repo.git('rev-list', '--count', 'side')).toBe('1');

  writeFiles(cwd, source(BOUND));
  expect((await commit(cwd, ['-a'])).exitCode).toBe(0);
  expect(seats.calls('first')[1].prompt).toContain(BOUND);

  writeFiles(cwd, { 'src/db.js': '' });
  expect((await commit(cwd, ['-a'], { COUNCIL_SEAT: '1' })).exitCode).toBe(0);
  expect(seats.calls('first')).toHaveLength(2);
});

test("the user's script runs first and can still refuse; a council that crashes only warns", async () => {
  const script = '#!/bin/sh\nset -eu\necho linted >&2\nexit "$LINT"\n';
  const { repo, folders } = await repoWithHook(HOOK, script);
  expect((await installHook(folders, 'git')).changed).toBe(true);
  expect((await installHook(folders, 'git')).changed).toBe(false);
  const crash = { NODE_OPTIONS: '--require ./absent.cjs' };
  expect(await commit(repo.root, ['--allow-empty'], { ...crash, LINT: '1' })).toMatchObject({
    exitCode: 1,
    stderr: 'linted',
  });
  const crashed = await commit(repo.root, ['--allow-empty'], { ...crash, LINT: '0' });
  expect(crashed.exitCode).toBe(0);
  expect(crashed.stderr).toMatch(/^linted[\s\S]*NOT reviewed/);
  await uninstallHook(folders, 'git');
  expect(repo.read(HOOK)).toBe(script);
});

test('a hook that is a link, or in another language, is chained and put back', async () => {
  const script = '#!/usr/bin/env node\nconsole.error("mine"); process.exit(1);\n';
  const { repo, folders } = await repoWithHook('.git/hooks/shared', script);
  symlinkSync('shared', join(repo.root, HOOK));
  await installHook(folders, 'git');
  expect((await installHook(folders, 'git')).changed).toBe(false);
  expect(await commit(repo.root, ['--allow-empty'])).toMatchObject({ exitCode: 1, stderr: 'mine' });
  await uninstallHook(folders, 'git');
  expect(readlinkSync(join(repo.root, HOOK))).toBe('shared');
  expect(repo.read(HOOK)).toBe(script);
});

test("husky's script is edited, not the folder that it generates, and names no local path", async () => {
  const { repo, folders } = await repoWithHook('.husky/pre-commit', 'echo linted\n', 0o644);
  repo.write({ 'node_modules/.bin/council': '#!/bin/sh\nexit "$5"\n' }).git('config', 'core.hooksPath', '.husky/_');
  const bin = join(repo.root, 'node_modules/.bin');
  chmodSync(join(bin, 'council'), 0o755);
  expect(await installHook(folders, 'git')).toMatchObject({ file: join(repo.root, '.husky/pre-commit'), notes: [] });
  expect(repo.read('.husky/pre-commit')).not.toContain(process.execPath);
  const options = { cwd: repo.root, env: { PATH: `${bin}:${process.env.PATH}` }, reject: false };
  expect(await execa('sh', ['-e', '.husky/pre-commit'], options)).toMatchObject({ exitCode: 1, stdout: 'linted' });
});

test('core.hooksPath is followed, unless it would gate every repository', async () => {
  const repo = createRepo();
  const folders = await findFolders(repo.root);
  const [folder, settings] = [tempFolder(), join(tempFolder(), 'gitconfig')];
  writeFileSync(settings, `[core]\nhooksPath = ${folder}\n`);
  vi.stubEnv('GIT_CONFIG_GLOBAL', settings);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(installHook(folders, 'git')).rejects.toThrow('all of your repositories');
  repo.git('config', 'core.hooksPath', folder);
  await installHook(folders, 'git');
  expect(readFileSync(join(folder, 'pre-commit'), 'utf8')).toContain('hook run git');
  await uninstallHook(folders, 'git');
  expect(existsSync(join(folder, 'pre-commit'))).toBe(false);
});

test("an agent's hook leaves no trace, and Claude's personal file stays out of the change", async () => {
  const repo = createRepo();
  const folders = await findFolders(repo.root);
  for (const agent of ['claude', 'codex', 'gemini']) await installHook(folders, agent);
  expect(repo.git('status', '--porcelain', '-uall')).toBe('?? .codex/hooks.json\n?? .gemini/settings.json');
  for (const agent of ['claude', 'codex', 'gemini']) {
    await uninstallHook(folders, agent);
    expect(existsSync(join(repo.root, `.${agent}`))).toBe(false);
  }
});

test('an agent is warned, never blocked, by a council that cannot read its configuration', async () => {
  const { root } = createRepo({ 'council.config.yaml': 'members: [' }).write(source());
  const { exitCode, stdout } = await council(['hook', 'run', 'codex'], {
    input: JSON.stringify({ cwd: root }),
    cwd: root,
  });
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toEqual({ systemMessage: expect.stringMatching(/NOT reviewed.*council\.config\.yaml/) });
});
