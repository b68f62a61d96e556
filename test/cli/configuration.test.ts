import { join } from 'node:path';
import { expect, test } from 'vitest';
import { council, councilJson } from '../support/cli.ts';
import { createRepo } from '../support/repo.ts';

test('init and presets work from a subfolder', async () => {
  const repo = createRepo({ 'src/a.js': '' });
  const cwd = join(repo.root, 'src');
  expect((await council(['init'], { cwd })).stdout).toContain('Wrote ../council.config.yaml');
  await council(['presets', 'copy', 'planning', 'ours'], { cwd });
  expect((await councilJson(['presets'], { cwd })).json.presets[0].name).toBe('ours');
  expect((await council(['presets', 'show', 'ours'], { cwd })).stdout).toMatch(/user_value +20%/);
});

test('trust shows what it trusts, for the working tree or a commit, and can be revoked', async () => {
  const { root: cwd } = createRepo({ 'council.config.yaml': 'setup: make' }).write({
    'council.config.yaml': 'setup: mk',
  });
  expect((await council(['trust', '--from', 'main'], { cwd })).stdout).toMatch(
    /Trusted from now on.*\n {2}setup: "make"/,
  );
  const show = async (...args) => (await councilJson(['trust', '--show', ...args], { cwd })).json;
  expect(await show()).toMatchObject({ trusted: [], untrusted: [{ value: 'mk' }] });
  expect(await show('--from', 'main')).toMatchObject({ trusted: [{ value: 'make' }], untrusted: [] });
  await council(['trust', '--revoke'], { cwd });
  expect((await show('--from', 'main')).trusted).toEqual([]);
});
