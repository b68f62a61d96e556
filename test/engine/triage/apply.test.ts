import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { outcomeOf } from '../../../src/engine/queries.ts';
import { readRun } from '../../../src/engine/store/store.ts';
import { tallySeats } from '../../../src/engine/store/tally.ts';
import { applyTriage, standingOverride } from '../../../src/engine/triage/apply.ts';
import { parseWaivers, readWaiverFile } from '../../../src/findings/waivers/file.ts';
import { readAudit } from '../../../src/record/audit/audit.ts';
import { chainPaths } from '../../../src/record/audit/chain.ts';
import { decideCouncil } from '../../../src/workflows/council/gate.ts';
import { emptyFolders } from '../../support/record.ts';
import { changedRepo, reviewed } from '../../support/reviewed.ts';

const change = await changedRepo();
const DISMISS = { type: 'dismiss', finding: 'F1', reason: 'The id is a number' };
const OVERRIDE = { type: 'override', outcome: 'pass', reason: 'Hotfix' };

async function review() {
  const folders = emptyFolders();
  const { run, close } = await reviewed({ ...change, folders }, { open: true });
  onTestFinished(close);
  const send = (intent) => applyTriage(run, intent, { folders, decide: decideCouncil });
  const waivers = async () => parseWaivers(readWaiverFile(folders.cwd));
  const lastRecord = async () => (await readAudit(folders)).at(-1);
  return { folders, run, close, send, waivers, lastRecord };
}

test('a dismissal writes a waiver, is audited and decides again; undo takes it all back', async () => {
  const { folders, run, send, waivers, lastRecord } = await review();
  const before = run.state;
  await send(DISMISS);
  expect(outcomeOf(readRun(folders, null).state)).toBe('pass');
  expect(await waivers()).toMatchObject([{ reason: DISMISS.reason, by: 'Test <test@example.com>' }]);
  expect(await lastRecord()).toMatchObject({
    action: 'dismiss',
    run: run.state.id,
    by: 'Test <test@example.com>',
    at: expect.stringMatching(/^20/),
    reason: DISMISS.reason,
    before: { status: 'standing' },
    after: { status: 'waived' },
  });

  await send({ type: 'undo' });
  expect(run.state).toEqual(before);
  expect(await waivers()).toEqual([]);
  expect(await lastRecord()).toMatchObject({ action: 'undo', undoes: 'dismiss', after: { status: 'standing' } });
});

test('intents sent at once apply in order', async () => {
  const { run, send } = await review();
  const lower = { type: 'severity', finding: 'F1', severity: 'medium', reason: 'Admins only' };
  await Promise.all([send({ type: 'accept', finding: 'F1' }), send(lower)]);
  expect(run.state.findings[0]).toMatchObject({ severity: 'medium', triage: { accepted: true } });
  expect(outcomeOf(run.state)).toBe('pass');
  await send({ type: 'undo' });
  expect(run.state.findings[0]).toMatchObject({ severity: 'critical', triage: { accepted: true } });
});

test('a refused intent changes nothing', async () => {
  const { run, send, waivers } = await review();
  const before = run.state;
  for (const reason of ['', ' \n', '\u200b']) {
    for (const intent of [DISMISS, OVERRIDE, { type: 'severity', finding: 'F1', severity: 'low' }]) {
      await expect(send({ ...intent, reason })).rejects.toThrow('The reason is empty');
    }
  }
  await expect(send({ ...DISMISS, finding: 'F9' })).rejects.toThrow('no finding F9');
  await expect(send({ type: 'undo' })).rejects.toThrow('nothing to undo');
  expect(run.state).toBe(before);
  expect(await waivers()).toEqual([]);
});

test('a dismissal that cannot be audited leaves no waiver', async () => {
  const { folders, run, send } = await review();
  await send({ type: 'accept', finding: 'F2' });
  rmSync(chainPaths(folders).head);
  await expect(send(DISMISS)).rejects.toThrow('audit chain');
  expect(outcomeOf(run.state)).toBe('fail');
  expect(existsSync(join(folders.cwd, '.council/waivers.yaml'))).toBe(false);
});

test('a secret typed in a reason is stored nowhere', async () => {
  const { folders, send } = await review();
  const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  for (const intent of [DISMISS, OVERRIDE]) await send({ ...intent, reason: `Revoked ${token} today` });
  const files = readdirSync(folders.cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const all = files.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8')).join('');
  expect(all).toContain('Revoked');
  expect(all).not.toContain(token);
});

test('an override stands beside the computed outcome, for that subject and kind alone', async () => {
  const { folders, run, send } = await review();
  await send(OVERRIDE);
  const { state } = run;
  expect([outcomeOf(state), state.decision.outcome]).toEqual(['pass', 'fail']);
  expect(await standingOverride(folders, state)).toEqual(state.override);
  expect(await standingOverride(folders, { ...state, kind: 'rail' })).toBeNull();
  expect(await standingOverride(folders, { ...state, subject: { ...state.subject, id: 'edited' } })).toBeNull();
  await send({ type: 'undo' });
  expect(await standingOverride(folders, state)).toBeNull();
});

test('an override that was edited on disk does not stand', async () => {
  const { folders, run, send } = await review();
  await send({ ...OVERRIDE, outcome: 'fail' });
  const folder = join(folders.stateFolder, 'overrides');
  const file = join(folder, readdirSync(folder)[0]);
  writeFileSync(file, readFileSync(file, 'utf8').replace('"fail"', '"pass"'));
  expect(await standingOverride(folders, run.state)).toBeNull();
});

test("a seat's track record follows triage and undo, and counts a reused run once", async () => {
  const { folders, run, send, close } = await review();
  await send({ type: 'accept', finding: 'F1' });
  await send({ ...DISMISS, finding: 'F2' });
  await send({ ...DISMISS, finding: 'F3' });
  await send({ type: 'undo' });
  await close();
  await reviewed({ ...change, folders }, { start: { lineage: { kind: 'reused', run: run.state.id } } });
  expect(tallySeats(await readAudit(folders))).toMatchObject([
    { seat: 'claude', runs: 0, raised: 0 },
    { seat: 'codex', runs: 1, raised: 2, verified: 2, accepted: 1, dismissed: 1, tokens: 3500 },
    { seat: 'gemini', runs: 1, raised: 2, verified: 1, accepted: 1, dismissed: 0, tokens: 3500 },
  ]);
});
