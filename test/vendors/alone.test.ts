import { symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { councilJson } from '../support/cli.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';
import { mockVendors, NO_NAMESPACES, VENDORS } from './clis.ts';

/** Each of `installed` is on PATH, and only `vendor` is logged in. */
async function setUp(vendor, installed = [vendor], refused = []) {
  const answer = ({ model }) =>
    refused.includes(model) ? { fault: 'model_refused' } : { answer: JSON.stringify(opinion()) };
  const mocks = await mockVendors({ [vendor]: answer });
  onTestFinished(() => mocks.close());
  const bin = tempFolder();
  for (const name of installed) symlinkSync(resolve('.vendors/node_modules/.bin', name), join(bin, name));
  const { root } = createRepo().write({ 'a.ts': 'export const a = 1;\n' });
  return { api: mocks.apis[vendor], cwd: root, env: { ...mocks.env, PATH: `${bin}${delimiter}${process.env.PATH}` } };
}

test.each(VENDORS)('with only %s, a council needs no configuration and seats two models', async (vendor) => {
  const { api, ...options } = await setUp(vendor);
  const { json } = await councilJson(['--uncommitted'], options);
  expect(json).toMatchObject({ outcome: 'pass', independence: 'cross_family', synthesis: 'I read the change.' });
  expect(new Set(api.requests.map(({ model }) => model)).size).toBe(2);
});

test.each([['gpt-6.2-sol'], ['gpt-6.3-astra']])(
  'when the account refuses %s, the next listed model sits',
  async (refused) => {
    const { api, ...options } = await setUp('codex', ['codex'], [refused]);
    const { json } = await councilJson(['--mode', 'ci', '--uncommitted'], options);
    expect(json).toMatchObject({ outcome: 'pass', independence: 'cross_family' });
    expect(json.notices.join('\n')).toMatch(/takes over.*not supported/);
    expect(api.requests.map(({ model }) => model).toSorted()).toEqual([
      'gpt-6.2-astra',
      'gpt-6.2-sol',
      'gpt-6.3-astra',
    ]);
  },
);

test('a report says that Codex had no sandbox', async () => {
  const { cwd, env } = await setUp('codex');
  const config = join(tempFolder(), 'config.yaml');
  writeFileSync(config, JSON.stringify({ seats: { codex: { command: NO_NAMESPACES } } }));
  const { json } = await councilJson(['--mode', 'ci', '--uncommitted', '--config', config], { cwd, env });
  expect(json.outcome).toBe('pass');
  expect(json.notices.filter((text) => text.includes('from the prompt alone'))).toHaveLength(1);
  const { seats } = (await councilJson(['doctor', '--config', config], { cwd, env })).json;
  expect(seats.find(({ name }) => name === 'codex').detail).toContain('its sandbox cannot start');
});

test('detected seats that are logged out hand their roles on, and the result does not claim their vendors', async () => {
  const { json } = await councilJson(['--uncommitted'], await setUp('claude', ['claude', 'codex', 'gemini']));
  expect(json).toMatchObject({ outcome: 'pass', independence: 'cross_family' });
  expect(json.notices.join('\n')).toMatch(/logged out/);
});

test('doctor --live gets one answer from each CLI and says who pays', async () => {
  const mocks = await mockVendors(
    Object.fromEntries(VENDORS.map((name) => [name, [{ answer: '{"summary":"ready"}' }]])),
  );
  onTestFinished(() => mocks.close());
  const { json } = await councilJson(['doctor', '--live'], { cwd: tempFolder(), env: mocks.env });
  for (const vendor of VENDORS) {
    const seat = json.seats.find(({ name }) => name === vendor);
    expect(seat).toMatchObject({ status: 'ok', version: seat.tested_version, live: { ok: true } });
    expect(seat.payer).toMatch(/_API_KEY$/);
    expect(mocks.apis[vendor].requests).toHaveLength(1);
  }
});
