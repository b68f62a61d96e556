import type { Command } from 'commander';
import { EXIT } from '../../../common/errors.ts';
import { count } from '../../../common/text.ts';
import { findPlace } from '../../../config/place.ts';
import { chainPaths } from '../../../record/audit/chain.ts';
import { chainError, verifyChain } from '../../../record/audit/verify.ts';
import { addExamples } from '../../options.ts';
import { type FormatFlag, print } from '../../output/print.ts';

export function defineVerify(command: Command): void {
  command.description('check that no record was edited, reordered or removed').action(verify);
  addExamples(command, ['council audit verify', 'council audit verify --format json']);
}

async function verify(flags: FormatFlag): Promise<void> {
  const place = await findPlace();
  const { records, fault } = verifyChain(place);
  const { chain } = chainPaths(place);
  const last = records.at(-1)?.mac ?? null;
  print(flags, { ok: !fault, records: records.length, last_mac: last, fault, file: chain }, () => {
    if (!fault) return [`The audit chain verifies: ${count(records.length, 'record')} in ${chain}.`];
    const { message, remedy } = chainError(fault, place);
    return [message, remedy];
  });
  if (fault) process.exitCode = EXIT.fail;
}
