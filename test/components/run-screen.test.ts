import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, onTestFinished, test } from 'vitest';
import { Shell } from '../../components/kit/shell.ts';
import { RUN_KEYS } from '../../components/run/keys/table.ts';
import { RunScreen } from '../../components/run/run-screen.ts';
import { failure } from '../../src/seats/failure.ts';
import { stagedRun } from '../support/staged-run.ts';

/** The room without Ink: keys in, rows out. */
function watch(options) {
  const staged = stagedRun(options);
  const shell = new Shell({ repaint() {}, bell() {}, quit: (error) => expect.unreachable(String(error)) });
  shell.show(new RunScreen(shell, staged.session, RUN_KEYS));
  onTestFinished(() => shell.close());
  const lines = (width = 119, height = 30) =>
    shell.draw({ width, height }).map((row) => row.map(({ text }) => text).join(''));
  const after = (...keys) => {
    shell.press(keys);
    return lines().join('\n');
  };
  const write = (text) => staged.progress('gemini', { type: 'text', text });
  lines();
  return { ...staged, lines, after, write };
}

test.each([1, 2, 3, 4])('every screen fills every size exactly, with %i members', (members) => {
  const room = watch({ members });
  const check = () => {
    for (const [width, height] of [
      [59, 16],
      [79, 24],
      [119, 30],
      [199, 50],
    ]) {
      const lines = room.lines(width, height);
      expect(lines).toHaveLength(height);
      for (const line of lines.slice(2, -1)) expect(stringWidth(line), line).toBe(width);
    }
  };
  room.write('{"summary":"入力は検証されていません。**Bold');
  check();
  room.finish();
  for (const key of ['1', 'z', 'esc', String(members + 2), ']', ']', 'enter', 'd', 'esc', '?', 'esc', '/']) {
    room.after(key);
    check();
  }
});

test('two members sit side by side in the smallest window, and a smaller one says so', () => {
  const room = watch();
  expect(room.lines(79, 24)[2]).toMatch(/Gemini.*Codex/);
  expect(room.lines(40, 10).join(' ')).toContain('larger window');
});

test('a pane follows its text until the user scrolls back, and again after G', () => {
  const room = watch();
  const numbered = (from) => Array.from({ length: 40 }, (_, n) => `line ${from + n}\\n`).join('');
  room.write(`{"summary":"${numbered(1)}`);
  expect(room.after()).toContain('line 40');
  room.after('k', 'k');
  room.write(numbered(41));
  expect(room.after()).toMatch(/line 39[^]*↓ 42/);
  room.after('G');
  room.write('the end');
  expect(room.after()).toContain('the end▌');
});

test('a reset starts the text again, and activity shows in the title', () => {
  const room = watch();
  room.write('Let me look at the files.');
  expect(room.after()).toContain('Let me look');
  room.progress('gemini', { type: 'reset' });
  room.write('{"summary":"Second try');
  room.progress('gemini', { type: 'activity', activity: 'reading src/db.ts' });
  expect(room.after()).toMatch(/reading src\/db.ts[^]*Second try/);
  expect(room.after()).not.toContain('Let me look');
});

test('several shards show as a bar', () => {
  const room = watch({ shards: 4 });
  room.answer('gemini');
  room.run.emit({ type: 'turn-started', turn: room.turn('gemini', 1), prompt: '' });
  expect(room.after()).toMatch(/━+─+ 1\/4 parts[^]*Part 1[^]*Part 2/);
});

test('a failure, its remedy, the successor and a notice are all in view', () => {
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
    expect(room.after()).toContain(text);
  }
  expect(room.after('4', '[', 'z')).toMatch(/replaced by sonnet[^]*Log in to gemini/);
});

test('a stage in which nobody answered has no tick', () => {
  const room = watch({ members: 1 });
  room.run.emit({ type: 'turn-failed', turn: room.turn('gemini'), failure: failure('quota', 'used up') });
  room.run.emit({ type: 'stage-ended', findings: [] });
  expect(room.after()).toContain('✗ opinions');
});

test('a run that was cut short shows no verdict, though it had one', () => {
  const room = watch({ findings: 0 });
  room.finish();
  expect(room.after()).toContain(' PASS ');
  room.run.emit({ type: 'stage-started', stage: { name: 'rebuttal', round: 2 } });
  expect(room.after()).not.toContain('PASS');
  room.run.emit({ type: 'ended', how: 'interrupted' });
  expect(room.after()).toMatch(/INTERRUPTED[^]*council resume run-1/);
});

test('a preset that does not gate leads with its verdict, and says whether the web was searched', () => {
  const room = watch({ preset: { gate: false, web: true, verdicts: [{ label: 'Buy', min: 0 }] } });
  room.finish();
  expect(room.after()).toMatch(/no web · cross-vendor[^]* Buy /);
  expect(room.after()).not.toContain('FAIL');
});

test('a workflow, with no preset, chairman or card, shows its reasons and facts', () => {
  const room = watch({ kind: 'verify' });
  room.finish({
    outcome: 'fail',
    reasons: ['The primary blocks', 'The peer passes'],
    card: null,
    facts: { tier: 'L2', case: 'C' },
  });
  expect(room.after()).toMatch(
    /council +verify[^]*Result[^]*FAIL +The primary blocks[^]*The peer passes[^]*Tier L2[^]*Case C/,
  );
});

test('a second review marks findings as new, open or fixed', () => {
  const room = watch();
  room.finish();
  const [a, b, c] = room.run.state.findings;
  const findings = [
    { ...a, history: 'new' },
    { ...b, history: 'open' },
    { ...c, history: 'fixed', status: 'fixed' },
  ];
  room.run.emit({ type: 'findings', findings });
  expect(room.after()).toMatch(/F1 .* new [^]*F2 .* open [^]*F3 .* fixed /);
});

test('the filter narrows the list as it is typed, and Esc clears it', () => {
  const room = watch({ findings: 30 });
  room.finish();
  expect(room.after('G')).toContain('30 of 30');
  expect(room.after('/', ...'query crit'.split(''), 'enter')).toMatch(/▸ F1 [^]*1 of 1 /);
  expect(room.after('/', 'q')).toContain('No finding matches');
  expect(room.after('esc')).toContain('of 30');
});

test('the footer offers only keys that can act, and another key says why not', () => {
  const room = watch();
  expect(room.lines().at(-1)).not.toContain('accept');
  expect(room.after('a')).toContain('No finding is selected.');
  room.finish();
  expect(room.after('j')).toContain('a accept');
  expect(room.after('x')).toContain("Go to a seat's pane first.");
  expect(room.after('1', 'z', 'd')).toContain('out of view');
});

test('no run of keys breaks the room', () => {
  const keys = 'j k G g pagedown tab 1 3 4 9 [ ] z / enter esc J K ? d s r o x backspace 語'.split(' ');
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...keys), { minLength: 12, maxLength: 30 }),
      fc.nat(3),
      (pressed, findings) => {
        const room = watch({ findings });
        room.session.send = async () => {};
        room.after(...pressed.slice(0, 5));
        room.finish();
        for (const key of pressed.slice(5)) expect(room.after(key)).toContain(' council ');
      },
    ),
    { numRuns: 25 },
  );
});
