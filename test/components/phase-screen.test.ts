import { expect, onTestFinished, test } from 'vitest';
import { PHASE_KEYS } from '../../components/phase/phase-keys.tsx';
import { runRoomOf } from '../../components/room.tsx';
import { DIFF_KEY } from '../../components/workflow/workflow-screen.tsx';
import { readAudit } from '../../src/record/audit/audit.ts';
import { PhaseSession } from '../../src/workflows/phase/session.ts';
import { docsPage } from '../support/docs.ts';
import { bounce, DOUBLE, PASS, startPhases, WRONG, writes } from '../support/phase.ts';
import { virtualTerminal } from '../support/terminal.mjs';

test('a HOLD is settled by key with a reason, and the patch is shown before it is applied', async () => {
  const build = [writes({ 'src/add.js': WRONG }), writes({ 'src/double.js': DOUBLE })];
  const { repo, context } = await startPhases({ build, review: [{ ...bounce(), verdict: 'HOLD' }, PASS] });
  const session = await PhaseSession.open(context);
  const terminal = virtualTerminal({ columns: 100, rows: 30 });
  session.proceed();
  const closed = runRoomOf(session, terminal.streams);
  onTestFinished(() => {
    terminal.press('ctrl+c');
    return closed;
  });

  await terminal.see('r resume');
  expect(terminal.text()).toMatch(/Claude · builder.*Codex · reviewer/);
  terminal.press('r');
  await terminal.see('one more round');
  terminal.press('tab', ...'Later'.split(''), 'enter');
  await terminal.see('+ export const double', '‹Patch›');
  expect(terminal.text()).toContain('C1 add subtracts');
  expect(await readAudit(context.folders)).toContainEqual(
    expect.objectContaining({ choice: 'accept', reason: 'Later' }),
  );
  expect(repo.git('status', '--porcelain')).toBe('');

  await terminal.press('d').see('The builder says', 'file 1 of 2');
  terminal.press('esc', 'a', 'enter');
  await terminal.see('Applied to your checkout');
  expect(repo.read('src/double.js')).toBe(DOUBLE);
});

test("the manual lists the gate's keys", () => {
  const manual = docsPage('phase.md');
  for (const { keys, help } of [...PHASE_KEYS, DIFF_KEY]) {
    expect(manual).toContain(`| \`${keys[0]}\` | ${help}`);
  }
});
