import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { launch } from '../../src/process/launch.ts';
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
