import { type Command, InvalidArgumentError } from 'commander';
import { realWorld } from '../../../common/world.ts';
import { findFolders } from '../../../config/folders.ts';
import { type AuditRecord, readAudit } from '../../../record/audit/audit.ts';
import { type FormatFlag, print } from '../../output/print.ts';

const BAR_WIDTH = 20;

interface Query<T> {
  ask(records: AuditRecord[], now: number, days: number): T;
  lines(answer: T): string[];
}

/** Makes the command a query over the last days of the audit chain. */
export function defineQuery<T extends object>(command: Command, query: Query<T>): void {
  command
    .option('--window-days <days>', 'how far to look back', positiveDays, 30)
    .action(async (flags: FormatFlag & { windowDays: number }) => {
      const answer = query.ask(await readAudit(await findFolders()), realWorld.now(), flags.windowDays);
      print(flags, answer, () => query.lines(answer));
    });
}

/** Any share above nothing shows. */
export function bar(share: number): string {
  return '█'.repeat(Math.ceil(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '·');
}

function positiveDays(text: string): number {
  if (Number.isFinite(Number(text)) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError('Use a number of days above 0.');
}
