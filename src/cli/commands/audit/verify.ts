import type { Command } from 'commander';
import { EXIT } from '../../../common/errors.ts';
import { count } from '../../../common/text.ts';
import { findFolders } from '../../../config/folders.ts';
import { chainPaths } from '../../../record/audit/chain.ts';
import { chainError, verifyChain } from '../../../record/audit/verify.ts';
import { addExamples } from '../../options.ts';
import { type FormatFlag, print } from '../../output/print.ts';

export function defineVerify(command: Command): void {
  command.description('check that no record was edited, reordered or removed').action(verify);
  addExamples(command, ['council audit verify', 'council audit verify --format json']);
}

async function verify(flags: FormatFlag): Promise<void> {
  const folders = await findFolders();
  const { records, fault } = verifyChain(folders);
  const { chain } = chainPaths(folders);
  const last = records.at(-1)?.mac ?? null;
  print(flags, { ok: !fault, records: records.length, last_mac: last, fault, file: chain }, () => {
    if (!fault) return [`The audit chain verifies: ${count(records.length, 'record')} in ${chain}.`];
    const { message, remedy } = chainError(fault, folders);
    return [message, remedy];
  });
  if (fault) process.exitCode = EXIT.fail;
}
