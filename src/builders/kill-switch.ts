import { CouncilError } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import { HOUR_MS } from '../common/time.ts';
import { type AuditRecord, appendAudit } from '../record/audit/audit.ts';
import type { AuditContext } from './worktree.ts';

const KILL_SWITCHES = ['COUNCIL_BUILDER_WRITE_DISABLE', 'COUNCIL_RAIL_DISABLE'] as const;
export const KILL_SWITCH_ACTION = 'kill_switch';
const LIMIT_HOURS = 24;
/** A switch that went unused for this long was turned off, and its next use counts afresh. */
const REST_MS = 7 * 24 * HOUR_MS;

export type KillSwitch = (typeof KILL_SWITCHES)[number];

export interface OverdueSwitch {
  name: KillSwitch;
  /** Its first use, in ISO 8601. */
  since: string;
  hours: number;
  reason: string;
}

/** The reason why the switch is on, with this use audited; null when it is off. */
export async function useKillSwitch(name: KillSwitch, { folders, world, run }: AuditContext): Promise<string | null> {
  if (!isOn(name)) return null;
  const reason = oneLine(process.env.COUNCIL_DISABLE_REASON ?? '');
  if (reason === '') {
    throw new CouncilError(`${name} is set without a reason.`, `Say why in COUNCIL_DISABLE_REASON, or unset ${name}.`);
  }
  await appendAudit(folders, { action: KILL_SWITCH_ACTION, run, switch: name, reason }, world);
  return reason;
}

/** Switches in use for more than 24 hours: up to their latest use, or up to now while they are still set. */
export function findOverdueSwitches(records: AuditRecord[], now: number): OverdueSwitch[] {
  return KILL_SWITCHES.flatMap((name) => {
    const uses = records.filter((record) => record.action === KILL_SWITCH_ACTION && record.switch === name);
    const latest = uses.at(-1);
    if (!latest) return [];
    const until = isOn(name) ? now : Date.parse(latest.at);
    if (now - until > REST_MS) return [];
    let since = latest.at;
    for (const { at } of uses.toReversed()) if (Date.parse(since) - Date.parse(at) <= REST_MS) since = at;
    const hours = (until - Date.parse(since)) / HOUR_MS;
    return hours > LIMIT_HOURS ? [{ name, since, hours: Math.floor(hours), reason: String(latest.reason) }] : [];
  });
}

function isOn(name: KillSwitch): boolean {
  return /^(1|true|yes|on)$/i.test(process.env[name]?.trim() ?? '');
}
