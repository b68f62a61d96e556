import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { realWorld } from '../../../src/common/world.ts';
import { appendAudit } from '../../../src/record/audit/audit.ts';
import { chainPaths } from '../../../src/record/audit/chain.ts';
import { readExtract } from '../../../src/record/audit/extract.ts';
import { verifyChain } from '../../../src/record/audit/verify.ts';
import { fillChain } from '../../support/audit-chain.ts';
import { tempFolder } from '../../support/repo.ts';

test('an extract spares the records that it covers, and is made again when it does not fit the chain', async () => {
  const folder = tempFolder();
  const folders = { cwd: folder, repository: null, settingsFolder: folder, stateFolder: folder };
  const [{ chain }, stored] = [chainPaths(folders), join(folder, 'audit.marked.extract')];
  await fillChain(folders, 300, (n) => ({ action: n === 7 ? 'marked' : 'other', run: `r${n}` }));
  let seen = 0;
  const select = (records) => {
    seen = records.length;
    return records.filter(({ action }) => action === 'marked');
  };
  const read = async (version = 1) => {
    const records = await readExtract(folders, { name: 'marked', version, select });
    return [records.map(({ run }) => run).join(' '), seen];
  };
  const edit = (path, change) => writeFileSync(path, change(readFileSync(path, 'utf8')));

  expect(await read()).toEqual(['r7', 300]);
  await appendAudit(folders, { action: 'marked', run: 'late' }, realWorld);
  expect(await read()).toEqual(['r7 late', 2]);
  edit(stored, (text) => text.replace('r7', 'r8'));
  expect([await read(), await read(2), await read(2)].map(([, count]) => count)).toEqual([301, 301, 2]);

  await appendAudit(folders, { action: 'marked', run: 'last' }, realWorld);
  const whole = readFileSync(chain, 'utf8');
  const spoilt = (change) => {
    writeFileSync(chain, change(whole));
    return read(2);
  };
  await expect(spoilt((text) => text.replace('"last"', '"lost"'))).rejects.toThrow('record 302 was edited');
  await expect(spoilt((text) => text.replace(/.*\n$/, ''))).rejects.toThrow('record 302 was cut');
  await expect(spoilt((text) => text.replace(/.*\n/, ''))).rejects.toThrow('record 1 was removed');
  // An edit in place behind the extract changes nothing in it, and is for `audit verify` to find.
  expect((await spoilt((text) => text.replace('"r7"', '"r9"')))[0]).toBe('r7 late last');
  expect(verifyChain(folders).fault).toMatchObject({ kind: 'edited', record: 8 });
});
