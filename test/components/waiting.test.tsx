import { expect, onTestFinished, test, vi } from 'vitest';
import { RunScreen } from '../../components/run/run-screen.tsx';
import { TrailKeeper } from '../../src/engine/turns/trail.ts';
import { renderFarewell } from '../../src/report/farewell.ts';
import { resultOf } from '../../src/report/result/result.ts';
import { showScreen } from '../support/component.tsx';
import { stagedRun } from '../support/staged-run.ts';

function watch() {
  const staged = stagedRun();
  let now = staged.run.state.turns.at(-1).startedAt;
  staged.run.world.now = () => now;
  const pass = (seconds) => (now += seconds * 1000);
  return { ...staged, ...showScreen(<RunScreen session={staged.session} />), pass };
}

test('a pane lists steps and thinking, masked even where a secret comes in pieces, and within bounds', async () => {
  const room = watch();
  const shown = [];
  const trail = new TrailKeeper(room.run.state.subject, (progress) => {
    shown.push(progress);
    room.progress('gemini', progress);
  });
  onTestFinished(() => trail.close());
  const see = (text) => vi.waitFor(async () => expect(await room.after()).toMatch(text), 10_000);
  const [start, end] = ['ghp_R8x2Lq7Zt4', 'Vb9Nc3Km6Wd1Hs5Jf0Ya2Pe7Ug'];

  trail.take({ type: 'step', text: 'reading src/db.ts' });
  trail.take({ type: 'thought', text: `The token is ${start}` });
  await see(/reading src\/db.ts[^]*The token is/);
  trail.take({ type: 'thought', text: `${end}, so` });
  trail.take({ type: 'step', text: `running grep ${start}${end}` });
  await see(/The token is \[MASKED\], so[^]*› running grep \[MASKED\]/);
  expect(JSON.stringify(shown)).not.toContain(start);

  for (let n = 0; n < 150; n++) trail.take({ type: 'step', text: `reading file${n}` });
  await see('› reading file149');
  expect(await room.after('1', 'g')).toContain('53 earlier steps');
  expect(JSON.stringify(room.run.events)).not.toContain('reading');
});

test('a pane tells of a silence, a queue and a retry', async () => {
  const room = watch();
  const now = room.pass(42);
  room.progress('gemini', { type: 'activity', activity: 'thinking', isAssumed: true });
  room.progress('codex', { type: 'waiting', wait: { why: 'queued' } });
  expect(await room.after()).toMatch(/silent for 0:42.*queued for its server/);
  room.progress('gemini', { type: 'activity', activity: 'thinking' });
  room.progress('codex', { type: 'waiting', wait: { why: 'retry', until: now + 8000 } });
  room.pass(3);
  expect(await room.after()).toContain('retrying in 5s');
  expect(await room.after()).not.toContain('silent');
});

test("a member's findings show before they are merged, and the time and cost are the seats'", async () => {
  const room = watch();
  const claim = { title: 'The id is not escaped', detail: '', severity: 'high', path: null, line: null, quote: null };
  room.answer('codex', [claim]);
  expect(await room.after()).toMatch(/1 finding, not yet merged[^]*HIGH The id is not escaped +Codex/);

  room.pass(60);
  room.finish();
  room.pass(3600);
  const turn = { ...room.turn('codex'), attempt: 2 };
  room.run.emit({ type: 'turn-started', turn, prompt: '' });
  room.pass(30);
  const { answer } = room.run.state.turns[1];
  room.run.emit({ type: 'turn-answered', turn, answer, usage: { input: 12_000, cached: 0, output: 400, cost: 0.31 } });
  room.run.emit({ type: 'ended', how: 'finished' });
  room.pass(3600);
  room.run.emit({ type: 'ended', how: 'finished' });
  expect(await room.after()).toMatch(/1:30\s*\n.*12\.4k tokens · \$0\.31/);
  expect(await room.after()).not.toContain('not yet merged');
  expect(Math.floor(resultOf(room.run.state).duration_ms / 10_000)).toBe(9);
  expect(renderFarewell(room.run.state)).toMatch(/1m 3\ds · 12\.4k tokens · \$0\.31/);
});
