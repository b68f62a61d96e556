import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { realWorld } from '../../../src/common/world.ts';
import { appendAudit, readAudit } from '../../../src/record/audit/audit.ts';
import { chainPaths } from '../../../src/record/audit/chain.ts';
import { keyPath, readKey } from '../../../src/record/audit/key.ts';
import { verifyChain } from '../../../src/record/audit/verify.ts';
import { emptyFolders, programOf } from '../../support/record.ts';

const add = (folders, note = 'né 利') => appendAudit(folders, { action: 'test', run: null, note }, realWorld);

async function chainOf(length) {
  const folders = emptyFolders();
  for (let n = 0; n < length; n++) await add(folders);
  const { chain, head } = chainPaths(folders);
  const lines = readFileSync(chain, 'utf8').split('\n').slice(0, -1);
  const keep = (kept) => writeFileSync(chain, kept.map((line) => `${line}\n`).join(''));
  return { folders, chain, head, lines, keep };
}

afterEach(() => vi.unstubAllEnvs());

test('each user gets a random key, and everything is private', async () => {
  const [one, other] = [await chainOf(1), await chainOf(1)];
  expect(readKey(one.folders)).not.toBe(readKey(other.folders));
  for (const file of [one.chain, one.head, keyPath(one.folders)]) expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('reading an empty record makes no key', async () => {
  const folders = emptyFolders();
  expect(await readAudit(folders)).toEqual([]);
  expect(readKey(folders)).toBeNull();
});

test.each([
  ['an edit', (l) => l.with(1, l[1].replace('test', 'best')), 'edited', 2, 'record 2 was edited'],
  ['a reordering', (l) => [l[0], l[2], l[1], l[3]], 'reordered', 2, 'record 3 is out of order'],
  ['a repeat', (l) => [...l, l[1]], 'reordered', 5, 'record 2 is out of order'],
  ['a removal', (l) => [l[0], l[3]], 'removed', 2, 'records 2 to 3 were removed'],
  ['a removed start', (l) => l.slice(1), 'removed', 1, 'record 1 was removed'],
  ['a cut tail', (l) => l.slice(0, 3), 'cut', 4, 'record 4 was cut from the end'],
  ['an emptied file', () => [], 'cut', 1, 'records 1 to 4 were cut'],
])('%s is named, and a later record does not hide it', async (_, tamper, kind, record, message) => {
  const { folders, lines, keep } = await chainOf(4);
  keep(tamper(lines));
  expect(verifyChain(folders).fault).toMatchObject({ kind, record });
  await expect(readAudit(folders)).rejects.toMatchObject({ exitCode: 1, message: expect.stringContaining(message) });
  await add(folders);
  expect(verifyChain(folders).fault.record).toBe(record);
});

test('no changed byte goes unnoticed', async () => {
  const { folders, chain } = await chainOf(3);
  const bytes = readFileSync(chain);
  fc.assert(
    fc.property(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }), (at, flip) => {
      writeFileSync(chain, bytes.with(at, bytes[at] ^ flip));
      expect(verifyChain(folders).fault).not.toBeNull();
    }),
  );
});

test('a cut tail cannot be covered by removing or editing the head', async () => {
  const { folders, head, lines, keep } = await chainOf(3);
  keep(lines.slice(0, 2));
  const sealed = JSON.parse(readFileSync(head, 'utf8'));
  writeFileSync(head, JSON.stringify({ ...sealed, seq: 2, mac: JSON.parse(lines[1]).mac }));
  expect(verifyChain(folders).fault.kind).toBe('head');
  rmSync(head);
  await expect(add(folders)).rejects.toThrow('head file is missing');
  expect(verifyChain(folders).fault.kind).toBe('head');
});

test('a crash at any byte of an append is not tampering', async () => {
  const { folders, chain, head } = await chainOf(2);
  const before = { chain: readFileSync(chain), head: readFileSync(head) };
  await add(folders);
  const line = readFileSync(chain).subarray(before.chain.length);
  for (const written of [1, 90, line.length - 2, line.length - 1, line.length]) {
    writeFileSync(head, before.head);
    writeFileSync(chain, before.chain);
    appendFileSync(chain, line.subarray(0, written));
    const whole = written >= line.length - 1 ? 3 : 2;
    expect(await readAudit(folders)).toHaveLength(whole);
    await add(folders);
    expect(await readAudit(folders)).toHaveLength(whole + 1);
  }
});

test('another key is named as the cause, and cannot append', async () => {
  vi.stubEnv('COUNCIL_AUDIT_KEY', 'one');
  const { folders } = await chainOf(2);
  vi.stubEnv('COUNCIL_AUDIT_KEY', 'other');
  await expect(readAudit(folders)).rejects.toThrow('not sealed with the key in COUNCIL_AUDIT_KEY');
  await expect(add(folders)).rejects.toThrow('COUNCIL_AUDIT_KEY');
  vi.stubEnv('COUNCIL_AUDIT_KEY', 'one');
  expect(await readAudit(folders)).toHaveLength(2);
});

test('eight processes that append at once, with no key yet, leave a chain that verifies', async () => {
  const folders = emptyFolders();
  const program = programOf(`
    import { appendAudit } from './record/audit/audit.ts';
    for (let n = 0; n < 10; n++) await appendAudit(${JSON.stringify(folders)}, { action: process.argv[2], run: null, n }, Date);`);
  await Promise.all('abcdefgh'.split('').map((name) => execa(process.execPath, [program, name])));
  expect(new Set((await readAudit(folders)).map(({ action, n }) => action + n)).size).toBe(80);
});
