import { expect, onTestFinished, test } from 'vitest';
import { PAIR_KEYS } from '../../components/pair/pair-keys.tsx';
import { runRoomOf } from '../../components/room.tsx';
import { docsPage } from '../support/docs.ts';
import { repoAt } from '../support/repo.ts';
import { virtualTerminal } from '../support/terminal.mjs';
import { final, gate, PASS, SOUND, says, seatPair } from '../workflows/pair/support.ts';

function enter(session, size) {
  const terminal = virtualTerminal(size);
  const closed = runRoomOf(session, terminal.streams);
  onTestFinished(() => terminal.press('ctrl+c') && closed);
  return terminal;
}

const streaming = (words, step) => (request, options) => {
  request.onProgress({ type: 'text', text: `{"summary":"${words}` });
  return step(request, options);
};

test('the seats stream side by side, and keys whisper and merge', async () => {
  const [building, reading] = [gate(final({ 'more.js': '// more\n' })), gate(says(PASS))];
  const pair = await seatPair({
    impl: [says({ summary: 'Sum is in.' }, { 'sum.js': SOUND }), streaming('Adding more', building.play)],
    review: streaming('Reading sum', reading.play),
  });
  const room = enter(await pair.drive());
  await room.see(/Adding more.*Reading sum/, 'M1 milestone impl → review', 'round 2 of 6');
  await room.see('sum.js new', 'd diff');
  await room.press('m').see('The seat impl has not ended.');
  await room.press('3', 'w').see('● review');
  await room.paste('Try a negative number.').press('enter').see('M2 whisper user → review');

  reading.open();
  await room.see(/PASS on \w{7}/);
  building.open();
  await room.see('The reviewer passed', 'considered', 'Recomputed sum([1, 2]): 3');
  await room.press('m').see('Merge?');
  await room.press('enter').see('The work of impl is merged', /✓ closed.*✓ closed/);
  expect(pair.repo.read('sum.js')).toBe(SOUND);
  expect(pair.repo.read(`reviews/pair-${pair.id}.md`)).toContain('Negative numbers');
});

test('a narrow room collapses the pair, and asks why before it merges work that did not pass', async () => {
  const session = await (await seatPair({ impl: { $hang: true } })).drive();
  const room = enter(session, { columns: 80, rows: 24 });
  await room.see('thinking');
  await room.press('x').see('Collapse the pair');
  await room.paste('Wrong task').press('enter').see('Collapsed: Wrong task', 'm merge');
  // The idle room polls nothing, and still sees a commit made by hand.
  repoAt(session.state.seats.impl.worktree.folder).commit({ 'by-hand.js': '// mine\n' }, 'By hand');
  await room.see('d diff');
  await room.press('d').see('by-hand.js', '// mine');
  await room.press('esc', 'm').see('Merge work that has not passed?');
});

test('the manual lists the keys', () => {
  const manual = docsPage('pair.md');
  for (const { keys, help } of PAIR_KEYS) expect(manual).toContain(`| \`${keys[0]}\` | ${help}`);
});
