import { findOverdueSwitches, KILL_SWITCH_ACTION } from '../builders/kill-switch.ts';
import { realWorld } from '../common/world.ts';
import type { Folders } from '../config/folders.ts';
import { readAction } from '../record/audit/audit.ts';
import type { Health } from '../seats/doctor/health.ts';

/** A warning for each kill switch that has been in use too long. A broken chain is for `audit verify` to report. */
export async function overdueSwitches(folders: Folders): Promise<Health[]> {
  const records = await readAction(folders, KILL_SWITCH_ACTION).catch(() => []);
  return findOverdueSwitches(records, realWorld.now()).map(({ name, hours, reason }) => ({
    name: 'kill switch',
    status: 'warning',
    detail: `${name} has been in use for ${hours} hours ("${reason}")`,
    fix: `Mend what it was set for, and unset ${name}.`,
  }));
}
