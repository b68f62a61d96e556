// The fixture is the demo's record as format 1 stored it. Never regenerate it: a new format gets a folder of its own.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readSettings } from '../../src/config/settings.ts';
import { readRun } from '../../src/engine/store/store.ts';
import { standingOverride } from '../../src/engine/triage/override.ts';
import { parseWaivers } from '../../src/findings/waivers/file.ts';
import { applyWaivers } from '../../src/findings/waivers/waivers.ts';
import { readAudit } from '../../src/record/audit/audit.ts';
import { listRuns } from '../../src/record/runs.ts';
import { FORMATS } from '../../src/report/formats.ts';
import { renderReport } from '../../src/report/render.ts';
import { tempFolder } from '../support/repo.ts';

test('a run, audit chain, override, waiver and settings of format 1 open whole', async () => {
  const folder = tempFolder();
  cpSync(new URL('fixtures/format-1', import.meta.url), folder, { recursive: true });
  const folders = { cwd: folder, repository: null, settingsFolder: folder, stateFolder: folder };
  vi.stubEnv('COUNCIL_AUDIT_KEY', 'a-key-for-the-format-1-fixture-only');
  onTestFinished(() => void vi.unstubAllEnvs());

  const run = readRun(folders, null);
  const { findings, subject, turns, decision } = run.state;
  expect([findings.length, turns.length, decision.outcome, decision.card.total]).toEqual([6, 5, 'fail', 68.2]);
  for (const format of FORMATS) expect(renderReport(format, run)).toContain('Tokens never expire');
  expect(listRuns(folders)).toMatchObject([{ id: run.state.id, outcome: 'pass', overridden: true }]);
  expect((await readAudit(folders)).map(({ action }) => action)).toEqual(['dismiss', 'override']);
  expect(await standingOverride(folders, run.state)).toMatchObject({ reason: 'Shipping the hotfix.' });
  expect(await readSettings(folders)).toMatchObject({ lang: 'German' });

  const waivers = parseWaivers(readFileSync(join(folder, 'waivers.yaml'), 'utf8'));
  const untriaged = findings.map((finding) => ({ ...finding, triage: { ...finding.triage, waiver: null } }));
  const waived = applyWaivers(untriaged, waivers, subject).filter(({ triage }) => triage.waiver);
  expect(waived.map(({ id }) => id)).toEqual(['F6']);
});
