import { writeFileSync } from 'node:fs';
import { chainPaths, EMPTY_HEAD, sealRecord, writeHead } from '../../src/record/audit/chain.ts';
import { obtainKey } from '../../src/record/audit/key.ts';

/** Writes a whole audit chain at once, where appending would sync the disk for each record. */
export async function fillChain(folders, length, entryOf, timeOf = () => Date.now()) {
  const key = await obtainKey(folders);
  let head = EMPTY_HEAD;
  const lines = Array.from({ length }, (_, index) => {
    const sealed = sealRecord(key, head, entryOf(index), timeOf(index));
    head = sealed.head;
    return sealed.line;
  });
  writeHead(folders, key, head);
  writeFileSync(chainPaths(folders).chain, lines.join(''), { flush: true });
}
