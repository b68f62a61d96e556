import { afterEach, expect, it, vi } from 'vitest';
import { findOverdueSwitches, useKillSwitch } from '../../src/builders/kill-switch.ts';
import { realWorld } from '../../src/common/world.ts';
import { readAudit } from '../../src/record/audit/audit.ts';
import { tempFolder } from '../support/repo.ts';

const HOUR = 3_600_000;

afterEach(() => vi.unstubAllEnvs());

it.each(['COUNCIL_BUILDER_WRITE_DISABLE', 'COUNCIL_RAIL_DISABLE'])(
  '%s needs a reason and is flagged after a day',
  async (name) => {
    const folders = { stateFolder: tempFolder(), settingsFolder: tempFolder() };
    const useAt = (hours) =>
      useKillSwitch(name, { folders, run: null, world: { ...realWorld, now: () => hours * HOUR } });
    const overdueAt = async (hours) => findOverdueSwitches(await readAudit(folders), hours * HOUR);

    vi.stubEnv(name, '0');
    expect(await useAt(0)).toBeNull();
    vi.stubEnv(name, '1');
    await expect(useAt(0)).rejects.toMatchObject({ exitCode: 2 });
    vi.stubEnv('COUNCIL_DISABLE_REASON', 'outage');
    expect(await useAt(0)).toBe('outage');
    expect(await readAudit(folders)).toMatchObject([{ action: 'kill_switch', switch: name, reason: 'outage' }]);
    expect(await overdueAt(24)).toEqual([]);
    expect(await overdueAt(25)).toMatchObject([{ name, hours: 25 }]);

    await useAt(30);
    vi.stubEnv(name, '');
    expect(await overdueAt(40)).toMatchObject([{ name, hours: 30 }]);
    expect(await overdueAt(400)).toEqual([]);
    vi.stubEnv(name, '1');
    await useAt(400);
    expect(await overdueAt(401)).toEqual([]);
  },
);
