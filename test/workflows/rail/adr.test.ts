import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runReviewRoom } from '../../../components/room.tsx';
import { waiveFromResult } from '../../../src/cli/commands/waive/from.ts';
import { outcomeOf } from '../../../src/engine/queries.ts';
import { readAudit } from '../../../src/record/audit/audit.ts';
import { workflow } from '../../../src/workflows/rail/workflow.ts';
import { triageStored } from '../../../src/workflows/triage.ts';
import { writeFiles } from '../../support/repo.ts';
import { virtualTerminal } from '../../support/terminal.mjs';
import { block, openRail, PASS, seats, substantiated, testRail } from './support.ts';

const ADR = '# The id is an integer\n';
const HASHED = { path: 'adr.md', sha256: createHash('sha256').update(ADR).digest('hex') };
const DISMISS = { type: 'dismiss', finding: 'F1', reason: 'Wrong' };
const OVERRIDE = { type: 'override', outcome: 'pass', reason: 'Hotfix' };
const LOWER = { type: 'severity', finding: 'F1', severity: 'low', reason: 'Slight' };

async function railWithAdr() {
  const rail = await testRail();
  writeFiles(rail.folder, { 'adr.md': ADR, 'empty.md': '\ufeff\r\n' });
  const triage = async ({ run }, intent) => outcomeOf((await triageStored(rail.folders, run, [intent])).review);
  return { ...rail, triage };
}

test.each([
  [DISMISS, 'pass'],
  [OVERRIDE, 'pass'],
  [LOWER, 'fail'],
])('%j takes an ADR, whose hash is recorded', async (intent, nextTime) => {
  const { check, triage, folders } = await railWithAdr();
  const blocked = await check(PASS, block(substantiated()));
  await expect(triage(blocked, intent)).rejects.toThrow('only a written rebuttal');
  await expect(triage(blocked, { ...intent, adr: 'absent.md' })).rejects.toThrow('not a file');
  await expect(triage(blocked, { ...intent, adr: 'empty.md' })).rejects.toThrow('empty');
  expect(await triage(blocked, { ...intent, adr: 'adr.md' })).toBe('pass');
  expect((await readAudit(folders)).at(-1)).toMatchObject({ action: intent.type, adr: HASHED });
  expect((await check(PASS, block(substantiated()))).outcome).toBe(nextTime);
});

test('so does a waiver made from a JSON result', async () => {
  const { check, folders, folder } = await railWithAdr();
  writeFiles(folder, { 'result.json': JSON.stringify(await check(PASS, block(substantiated()))) });
  const waive = (more) => waiveFromResult(folders, join(folder, 'result.json'), ['F1'], { reason: 'Wrong', ...more });
  await expect(waive()).rejects.toThrow('only a written rebuttal');
  await waive({ adr: 'adr.md' });
  expect(readFileSync(join(folder, '.council/waivers.yaml'), 'utf8')).toContain(HASHED.sha256);
});

test("a veto is waived without an ADR, but that waiver does not lift the peer's proof", async () => {
  const { check, triage } = await railWithAdr();
  expect(await triage(await check(block(substantiated()), block(substantiated())), DISMISS)).toBe('pass');
  const blocked = await check(PASS, block(substantiated()));
  expect(blocked).toMatchObject({ case: 'B', outcome: 'fail' });
  expect(blocked.reasons[1]).toContain('Its waiver names no ADR');
  expect(await triage(blocked, { ...DISMISS, adr: 'adr.md' })).toBe('pass');
});

test('an override from an outage lapses when the resumed peer proves a block', async () => {
  const { check, triage, folders, world } = await railWithAdr();
  const out = await check(PASS, { $fail: 'quota' }, { ci: true });
  await triage(out, OVERRIDE);
  const seatRegistry = seats(PASS, block(substantiated()));
  const session = await workflow.resume(out.run, { folders, world, seatRegistry });
  await session.settled();
  await session.close();
  expect(seatRegistry.calls.map(({ seat }) => seat)).toEqual(['codex']);
  expect(outcomeOf(session.run.state)).toBe('fail');
  expect(await check(PASS, block(substantiated()))).toMatchObject({ outcome: 'fail', override: null });
});

test('the room labels with a key, and asks for the ADR before it dismisses or overrides', async () => {
  const { optionsFor, folders } = await railWithAdr();
  const session = await openRail(...optionsFor(seats(PASS, block(substantiated()))));
  const room = virtualTerminal({ columns: 120, rows: 36 });
  const closed = runReviewRoom(session, room.streams);
  onTestFinished(async () => {
    room.press('ctrl+c');
    await closed;
    await session.close();
  });
  await room.see(' FAIL ', 'Case B', 'SQL injection');
  await room.press('L').see('Label F1', 'False positive');
  await room.press('enter').see(' PASS ', 'Labelled F1 fp');
  await room.press('L').see('Label F1');
  await room.press('j', 'enter').see(' FAIL ', 'Labelled F1 tp');

  await room.press('o', 'Hotfix', 'enter').see('Name your ADR');
  await room.press('esc').until(() => !room.text().includes('Name your ADR'), 'the dialog to close');
  await room.press('d', 'Wrong', 'enter').see('Name your ADR');
  await room.press('adr', 'enter').see('not a file');
  await room.press('.md', 'enter').see(' PASS ', 'Dismissed F1');
  expect((await readAudit(folders)).at(-1)).toMatchObject({ action: 'dismiss', adr: HASHED });
});
