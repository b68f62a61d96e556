import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { findProgram } from '../../src/process/find-program.ts';
import { launch } from '../../src/process/launch.ts';
import { tempFolder } from '../support/repo.ts';
import { isAlive } from '../support/seats.ts';

const start = (...command) => launch({ command, cwd: process.env.HOME, env: { PATH: process.env.PATH } });

test('a missing program says that it could not start', async () => {
  expect(await start('no-such-program').exited).toMatchObject({ code: null, startError: 'ENOENT' });
});

test('a child inherits no variable', async () => {
  expect((await text(start('env').stdout)).trim()).toBe(`PATH=${process.env.PATH}`);
});

test('stopping ends a child that ignores SIGTERM, and its own children', async () => {
  const child = start('sh', '-c', 'trap "" TERM; sleep 600 & echo $!; wait');
  const grandchild = Number(await once(child.stdout, 'data'));
  await child.stop();
  expect((await child.exited).signal).toBe('SIGKILL');
  await expect.poll(() => isAlive(grandchild)).toBe(false);
});

test('what a child leaves behind does not hold its exit up', async () => {
  const child = start('sh', '-c', 'sleep 600 & echo $!');
  const grandchild = Number(await text(child.stdout));
  expect((await child.exited).code).toBe(0);
  await expect.poll(() => isAlive(grandchild)).toBe(false);
});

const IN_OWN_GROUP = `
  const child = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
  console.log(child.pid);`;

test('stopping ends a descendant that leads a process group of its own', async () => {
  const child = start('node', '-e', IN_OWN_GROUP);
  const grandchild = Number(await once(child.stdout, 'data'));
  await child.stop();
  await expect.poll(() => isAlive(grandchild)).toBe(false);
});

test('stopping misses no group that is started meanwhile', async () => {
  const file = join(tempFolder(), 'pids');
  const child = start(
    'bash',
    '-c',
    `set -m; for ((i = 0; i < 500; i++)); do sh -c 'echo $$ >> ${file}; echo; exec sleep 20' & done; wait`,
  );
  await once(child.stdout, 'data');
  await child.stop();
  const survivors = () => readFileSync(file, 'utf8').trim().split('\n').map(Number).filter(isAlive);
  await expect.poll(survivors, { timeout: 5000 }).toEqual([]);
});

test('a relative entry of PATH never finds a program in the folder where the child runs', async () => {
  const cwd = tempFolder();
  writeFileSync(join(cwd, 'planted'), '#!/bin/sh\n', { mode: 0o755 });
  expect((await launch({ command: ['planted'], cwd, env: { PATH: '.:' } }).exited).startError).toBe('ENOENT');
});

test('a file that is not executable is told apart from a missing one', async () => {
  const file = join(tempFolder(), 'reviewer');
  writeFileSync(file, '#!/bin/sh\n');
  expect((await start(file).exited).startError).toBe('EACCES');
});

test("on Windows a name finds npm's .cmd shim, not the shell script beside it", () => {
  const Path = tempFolder();
  for (const name of ['codex', 'codex.cmd']) writeFileSync(join(Path, name), '', { mode: 0o755 });
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  const found = ['codex', 'codex.cmd', 'claude'].map((name) => findProgram(name, { Path, PATHEXT: '.EXE;.CMD' }));
  platform.mockRestore();
  expect(found).toEqual([join(Path, 'codex.cmd'), join(Path, 'codex.cmd'), null]);
});
