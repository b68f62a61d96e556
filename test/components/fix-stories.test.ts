import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readAudit } from '../../src/record/audit/audit.ts';
import { fixWorktree } from '../../src/workflows/fix/patch.ts';
import { council } from '../support/cli.ts';
import { badLimit, changedRepo, injection, QUERY, testCouncils } from '../support/council.ts';
import { writeFiles } from '../support/repo.ts';
import { enterRoom } from '../support/room.ts';
import { opinion } from '../support/seats.ts';
import { gate } from '../workflows/pair/support.ts';

const BOUND = 'const rows = db.query("SELECT * FROM users WHERE id = ?", [id]);';
const request = 'Review this change';
const token = (letter) => `ghp_${`${letter}8Xq2Lm9Vt4R`.repeat(3)}`;

test('A applies a suggested fix, u takes it back, and a written report stays out of the next review', async () => {
  const member = { opinion: opinion([injection({ fix: `\`\`\`js\n  ${BOUND}\n\`\`\`` }), badLimit()]) };
  const { councils, repo } = await testCouncils({ gemini: member, codex: member, claude: {} });
  const before = repo.read('src/db.js');
  const room = await enterRoom(councils, { request });
  await room.until(() => room.bells > 0);
  await room.press('J', 'A').see('F2 has no suggested fix.');
  await room.press('K', 'A').see('Apply the fix of F1?', `3 -   ${QUERY}`, `3 +   ${BOUND}`);
  expect(repo.read('src/db.js')).toBe(before);
  await room.press('enter').see('Applied the fix of F1', /F1 CRIT.* applied/);
  expect(repo.read('src/db.js')).toBe(before.replace(QUERY, BOUND));
  const { stdout } = await council(['show'], { cwd: repo.root });
  expect(stdout).toMatch(/FAIL[^]*fix applied/);

  await room.press('u').see('Undid');
  await room.lose(/F1 CRIT.* applied/);
  expect(repo.read('src/db.js')).toBe(before);
  expect((await readAudit(councils.context.folders)).filter(({ finding }) => finding)).toMatchObject([
    { action: 'apply', finding: 'F1', path: 'src/db.js', line: 3, after: { applied: true, status: 'standing' } },
    { action: 'undo', undoes: 'apply', finding: 'F1', after: { applied: false } },
  ]);

  await room.press('w', 'ctrl+u').paste(join(repo.root, 'review.md')).press('enter').see('Wrote ');
  const reviewed = async () => (await councils.plan(request, null)).start.subject.files.map(({ path }) => path);
  repo.write({ 'review.md': `${repo.read('review.md')}My note.\n` });
  expect(await reviewed()).toEqual(['src/db.js']);
  repo.write({ 'review.md': '# How we review\n' });
  expect(await reviewed()).toEqual(['review.md', 'src/db.js']);
});

test("a builder's diff grows on screen, and its patch is taken by file, from its review and from its source", async () => {
  const repo = changedRepo();
  repo.git('checkout', '-q', 'main');
  repo.commit({ 'src/keys.js': `export const old = '${token('a')}';\n` }, 'Add a key');
  repo.git('rebase', '-q', 'main', 'feature');
  const before = repo.read('src/db.js');
  const fixed = before.replace(QUERY, BOUND);
  const [first, second] = [gate(() => {}), gate(() => ({ summary: 'Bound the id, and added a test.' }))];
  const build = async (request, options) => {
    writeFiles(options.folder, { 'src/db.js': fixed });
    await first.play(request, options);
    writeFiles(options.folder, { 'test/db.test.js': `check('${token('b')}');\n` });
    await second.play(request, options);
    writeFiles(options.folder, { 'test/db.test.js': 'check();\n' });
    return { summary: 'Bound the id, and added a test.' };
  };
  const member = { opinion: [opinion([injection(), badLimit()]), opinion()] };
  const { councils } = await testCouncils({ gemini: member, codex: member, claude: { fix: build } }, { repo });
  const { folders } = councils.context;
  const room = await enterRoom(councils, { request });
  await room.until(() => room.bells > 0);
  const [{ id: source }] = await councils.recent(1);
  await room.press('a').see(/F1 CRIT.* accepted/);
  await room.press('f').see('A builder fixes F1 in');
  // The label that stands for the committed key during the turn is no change.
  await room.press('enter').see(BOUND, '1 file +1 -1');
  const indexOf = () => readFileSync(join(fixWorktree(folders, source).gitDir, 'index'));
  const untouched = [indexOf(), repo.git('count-objects')];
  first.open();
  await room.see("check('[MASKED]')", '2 files');
  expect([indexOf(), repo.git('count-objects')]).toEqual(untouched);
  second.open();

  await room.see('f shows its patch');
  await room.press('f').see('Bound the id, and added a test.', BOUND, '[ ] test/db.test.js');
  await room.press(' ', 'a').see('Apply 1 of 2 files?', 'reviewed as a whole');
  expect(repo.read('src/db.js')).toBe(before);
  await room.press('enter').see('The rest keeps waiting', 'taken src/db.js', 'reviewed only as a whole');
  expect([repo.read('src/db.js'), existsSync(join(repo.root, 'test'))]).toEqual([fixed, false]);
  const { stdout } = await council(['show'], { cwd: repo.root });
  expect(stdout).toMatch(/\+check\(\);[^]*You have taken src\/db\.js\./);
  expect(stdout).not.toContain('diff --git a/src/db.js');

  await room.press('esc', 'n').see('1 finding ·');
  await room.press('tab', 'enter').see('f patch');
  await room.press('f').see('1 of 2 files taken');
  await room.press('esc', 'n').see('1 finding ·');
  await room.press('tab', 'j', 'enter').see('f patch', 'FAIL');
  await room.press('f').see('1 of 2 files taken');
  await room.press('a', 'enter').see('Changed 1 file, uncommitted.');
  expect([repo.read('test/db.test.js'), fixWorktree(folders, source)]).toEqual(['check();\n', null]);
  const taken = (await readAudit(folders)).filter(({ action }) => action === 'fix');
  expect(taken.map(({ paths, waiting }) => [paths, waiting])).toEqual([
    [['src/db.js'], ['test/db.test.js']],
    [['test/db.test.js'], undefined],
  ]);
});
