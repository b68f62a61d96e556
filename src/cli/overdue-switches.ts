import { findOverdueSwitches } from '../builders/kill-switch.ts';
import { realWorld } from '../common/world.ts';
import type { Place } from '../config/place.ts';
import { verifyChain } from '../record/audit-verify.ts';
import type { Health } from '../seats/doctor/health.ts';

/** A warning for each kill switch that has been in use too long, as far as the audit chain can be read. */
export function overdueSwitches(place: Place): Health[] {
  return findOverdueSwitches(verifyChain(place).records, realWorld.now()).map(({ name, hours, reason }) => ({
    name: 'kill switch',
    status: 'warning',
    detail: `${name} has been in use for ${hours} hours ("${reason}")`,
    fix: `Mend what it was set for, and unset ${name}.`,
  }));
}
