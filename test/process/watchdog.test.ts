import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { council } from '../support/cli.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';
import { isAlive } from '../support/seats.ts';

test('when council is killed outright, its seats and its scratch folder still go', async () => {
  const [cwd, temp] = [tempFolder(), tempFolder()];
  const file = join(cwd, 'pids');
  writeFiles(cwd, {
    'config.yaml': 'seats: { mine: { type: command, command: [node, seat.cjs] } }',
    'seat.cjs': `process.on('SIGTERM', () => {});
      const child = require('child_process').spawn('sleep', ['600'], { detached: true });
      require('fs').writeFileSync(${JSON.stringify(file)}, process.pid + ' ' + child.pid);`,
  });
  const run = council(['doctor', '--live', '--config', 'config.yaml'], { cwd, env: { TMPDIR: temp } });
  await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8'), { timeout: 30_000 }).toBeTruthy();
  const pids = readFileSync(file, 'utf8').split(' ').map(Number);
  expect([pids.filter(isAlive).length, readdirSync(temp).length]).toEqual([2, 1]);

  run.kill('SIGKILL');
  await expect.poll(() => [...pids.filter(isAlive), ...readdirSync(temp)], { timeout: 10_000 }).toEqual([]);
});
