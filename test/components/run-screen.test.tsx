import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { RunScreen } from '../../components/run/run-screen.tsx';
import { failure } from '../../src/seats/failure.ts';
import { showScreen } from '../support/component.tsx';
import { stagedRun } from '../support/staged-run.ts';

function watch(options) {
  const staged = stagedRun(options);
  const write = (text) => staged.progress('gemini', { type: 'text', text });
  return { ...staged, ...showScreen(<RunScreen session={staged.session} />), write };
}

test.each([1, 2, 3, 4])('every screen fills every size exactly, with %i members', async (members) => {
  const room = watch({ members });
  const check = async (width, height) => {
    await room.resize(width, height);
    const lines = room.lines();
    expect(lines).toHaveLength(height);
    for (const line of lines.slice(2, -1)) expect(stringWidth(line), line).toBe(width);
  };
  room.write('{"summary":"入力は検証されていません。**Bold');
  await room.after();
  await check(59, 15);
  room.finish();
  for (const key of ['1', 'z', 'esc', String(members + 2), ']', ']', 'enter', 'd', 'esc', '?', 'esc', '/']) {
    await room.after(key);
    await check(79, 23);
    await check(59, 15);
  }
});

test('two members sit side by side in the smallest window, and a smaller one says so', async () => {
  const room = watch();
  await room.resize(79, 23);
  await room.after('2', 'z');
  await room.resize(40, 10);
  expect(room.lines().join(' ')).toContain('larger window');
  await room.resize(79, 23);
  expect(room.lines()[2]).not.toContain('Gemini');
  expect(await room.after('z')).toMatch(/Gemini.*Codex/);
});

test('a pane follows its text until the user scrolls back, and again after G', async () => {
  const room = watch();
  const numbered = (from) => Array.from({ length: 40 }, (_, n) => `line ${from + n}\\n`).join('');
  room.write(`{"summary":"${numbered(1)}`);
  expect(await room.after()).toContain('line 40');
  await room.after('k', 'k');
  room.write(numbered(41));
  expect(await room.after()).toMatch(/line 39[^]*↓ 42/);
  await room.after('G');
  room.write('the end');
  expect(await room.after()).toContain('the end▌');
});

test('a reset starts the text again, and activity shows in the title', async () => {
  const room = watch();
  room.write('Let me look at the files.');
  expect(await room.after()).toContain('Let me look');
  room.progress('gemini', { type: 'reset' });
  room.write('{"summary":"Second try');
  room.progress('gemini', { type: 'activity', activity: 'reading src/db.ts' });
  expect(await room.after()).toMatch(/reading src\/db.ts[^]*Second try/);
  expect(await room.after()).not.toContain('Let me look');
});

test('several shards show as a bar', async () => {
  const room = watch({ shards: 4 });
  room.answer('gemini');
  room.run.emit({ type: 'turn-started', turn: room.turn('gemini', 1), prompt: '' });
  expect(await room.after()).toMatch(/━+─+ 1\/4 parts[^]*Part 1[^]*Part 2/);
});

test('a failure, its remedy, the successor and a notice are all in view', async () => {
  const room = watch();
  const [gemini, codex, chairman] = room.run.state.participants;
  for (const id of ['gemini', 'codex']) {
    room.run.emit({
      type: 'turn-failed',
      turn: room.turn(id),
      failure: failure('logged_out', 'no key', `Log in to ${id}.`),
    });
  }
  const participants = [
    { ...gemini, replacedBy: 'sonnet' },
    { ...gemini, id: 'sonnet', label: 'Sonnet' },
    codex,
    chairman,
  ];
  room.run.emit({ type: 'seated', participants });
  room.run.emit({ type: 'notice', text: 'The record could not be written.' });
  for (const text of [
    'Took over from Gemini (logged out)',
    'logged out: no key',
    'Log in to codex.',
    'could not be written',
  ]) {
    expect(await room.after()).toContain(text);
  }
  expect(await room.after('4', '[', 'z')).toMatch(/replaced by sonnet[^]*Log in to gemini/);
});

test('a stage in which nobody answered has no tick', async () => {
  const room = watch({ members: 1 });
  room.run.emit({ type: 'turn-failed', turn: room.turn('gemini'), failure: failure('quota', 'used up') });
  room.run.emit({ type: 'stage-ended', findings: [] });
  expect(await room.after()).toContain('✗ opinions');
});

test('a run that was cut short shows no verdict, though it had one', async () => {
  const room = watch({ findings: 0 });
  room.finish();
  expect(await room.after()).toContain(' PASS ');
  room.run.emit({ type: 'stage-started', stage: { name: 'rebuttal', round: 2 } });
  expect(await room.after()).not.toContain('PASS');
  room.run.emit({ type: 'ended', how: 'interrupted' });
  expect(await room.after()).toMatch(/INTERRUPTED[^]*council resume run-1/);
});

test('a preset that does not gate leads with its verdict, and says whether the web was searched', async () => {
  const room = watch({ preset: { gate: false, web: true, verdicts: [{ label: 'Buy', min: 0 }] } });
  room.finish();
  expect(await room.after()).toMatch(/no web · cross-vendor[^]* Buy /);
  expect(await room.after()).not.toContain('FAIL');
});

test('a workflow, with no preset, chairman or card, shows its reasons and facts', async () => {
  const room = watch({ kind: 'verify' });
  room.finish({
    outcome: 'fail',
    reasons: ['The primary blocks', 'The peer passes'],
    card: null,
    facts: { tier: 'L2', case: 'C' },
  });
  expect(await room.after()).toMatch(
    /council +verify[^]*Result[^]*FAIL +The primary blocks[^]*The peer passes[^]*Tier L2[^]*Case C/,
  );
});

test('a second review marks findings as new, open or fixed', async () => {
  const room = watch();
  room.finish();
  const [a, b, c] = room.run.state.findings;
  const findings = [
    { ...a, history: 'new' },
    { ...b, history: 'open' },
    { ...c, history: 'fixed', status: 'fixed' },
  ];
  room.run.emit({ type: 'findings', findings });
  expect(await room.after()).toMatch(/F1 .* new [^]*F2 .* open [^]*F3 .* fixed /);
});

test('the filter narrows the list as it is typed, and Esc clears it', async () => {
  const room = watch({ findings: 30 });
  room.finish();
  expect(await room.after('G')).toContain('30 of 30');
  expect(await room.after('/', ...'query crit'.split(''), 'enter')).toMatch(/▸ F1 [^]*1 of 1 /);
  expect(await room.after('/', 'q')).toContain('No finding matches');
  expect(await room.after('esc')).toContain('of 30');
});

test('the footer offers only keys that can act, and another key says why not', async () => {
  const room = watch();
  expect(room.lines().at(-1)).not.toContain('accept');
  expect(await room.after('a')).toContain('No finding is selected.');
  room.finish();
  expect(await room.after('j')).toContain('a accept');
  expect(await room.after('x')).toContain("Go to a seat's pane first.");
  expect(await room.after('1', 'z', 'd')).toContain('out of view');
});

test('no run of keys breaks the room', async () => {
  const keys = 'j k G g pagedown tab 1 3 4 9 [ ] z / enter esc J K ? d s r o x . b N U backspace 語'
    .split(' ')
    .concat(' ');
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.constantFrom(...keys), { minLength: 12, maxLength: 30 }),
      fc.nat(3),
      async (pressed, findings) => {
        const room = watch({ findings });
        room.session.send = async () => {};
        await room.after(...pressed.slice(0, 5));
        room.finish();
        for (const key of pressed.slice(5)) expect(await room.after(key)).toContain(' council ');
      },
    ),
    { numRuns: 10 },
  );
});

test('a click selects a finding or focuses a pane, and the wheel scrolls the pane under it', async () => {
  const room = watch({ findings: 30 });
  room.finish();
  await room.after();
  const row = room.lines().findIndex((line) => line.includes('F3 '));
  expect(await room.after('4', `click 10 ${row}`)).toMatch(/▸ F3 [^]*3 of 30/);
  expect(room.lines()[row]).toContain('▸ F3 ');
  expect(await room.after('click 60 4', 'wheeldown 10 20')).toMatch(/ 2 {2}Codex[^]*6 of 30/);
});
