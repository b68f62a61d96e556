import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { readRun } from '../../src/engine/store/store.ts';
import { listRuns } from '../../src/record/runs.ts';
import { readFrozenText } from '../../src/subject/workspace/frozen-text.ts';
import { openCouncils } from '../../src/workflows/council/councils.ts';
import { createRepo, tempFolder } from '../support/repo.ts';
import { enterRoom } from '../support/room.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';

const TOKEN = ['ghp', 'x7Kq9Lm2Pv8Rt4Wy6Zb1Nc3Df5Gh0JsAeUiO'].join('_');
const numbered = (edits) => Array.from({ length: 90 }, (_, n) => `${edits[n + 1] ?? `step(${n + 1});`}\n`).join('');
const BASE = { 2: `const token = '${TOKEN}';` };
const claim = (path, line, quote, title) => ({
  path,
  line,
  quote,
  title,
  detail: 'It fails.',
  dimension: 'correctness',
  severity: 'high',
});

async function changeRoom(member, size) {
  const repo = createRepo()
    .commit({ 'a.ts': numbered(BASE), 'caller.ts': 'import "./a";\ncallWithNothing();\n' })
    .branch('work')
    .commit({
      'a.ts': numbered({ ...BASE, 40: 'step(40, unchecked);', 70: 'skip(70);' }),
      'b.ts': 'export const b = eval(input);\n',
    });
  const folders = await findFolders(repo.root);
  const councils = await openCouncils({ folders, configFile: scriptedSeats({ member, chair: {} }).file });
  const room = await enterRoom(councils, { request: 'Review this change', ...size });
  return Object.assign(room, { repo, stored: () => readRun(folders, listRuns(folders)[0].id).state, folders });
}

test('the change is read while the seats work, and its context comes from the frozen tree', async () => {
  const room = await changeRoom({ default: { $hang: true } }, { columns: 120, rows: 30 });
  await room.see('c change');
  writeFileSync(join(room.repo.root, 'a.ts'), 'edited since\n');
  await room
    .press('c')
    .see('● opinions', /a\.ts +\+2 -2/, /40 - step\(40\);[^]*40 \+ step\(40, unchecked\)/, '@@ 36 lines');
  await room.press('enter').see('context +10', /step\(36\).*\n.*> +37 +step/);
  await room.press('}', '}').see(/> +70 - step/, 'step(63)');
  await room.press('W').see('whole file');
  await room.press('g').see("const token = '[MASKED]'");
  await room.press('/', 'eval').see(/> +1 \+ export const b/, '1 of 1');
  await room.press('esc').see(/> +1 +step\(1\)/);

  const wheel = '\u001b[<65;80;10M';
  await room.press(wheel, wheel, '\u001b[<0;80;8M').see(/> +11 +step\(11\)/);
  const shown = room.lines().slice(2, -2);
  await room.press('c').lose('step(11)');
  await room.press('c').see('step(11)');
  expect(room.lines().slice(2, -2)).toEqual(shown);

  const folder = tempFolder();
  writeFileSync(
    join(folder, 'editor.mjs'),
    'import fs from "fs"; fs.writeFileSync(process.argv[1] + ".log", process.argv.slice(2).join(" "));',
  );
  vi.stubEnv('VISUAL', `${process.execPath} ${join(folder, 'editor.mjs')}`);
  room.press('e');
  await vi.waitFor(
    () => expect(readFileSync(join(folder, 'editor.mjs.log'), 'utf8')).toMatch(/^\+11 .*a\.ts$/),
    20_000,
  );

  expect(await readFrozenText(room.stored().subject, room.folders, 'a.ts')).toContain("token = '[MASKED]';\nstep(3)");
});

test('a finding leads to its lines, where it is decided and the user adds their own', async () => {
  const findings = [
    claim('a.ts', 70, 'skip(70);', 'Step 70 is skipped'),
    claim('b.ts', 1, 'eval(input)', 'Input is run as code'),
  ];
  const room = await changeRoom({ opinion: opinion(findings) }, { columns: 80, rows: 24 });
  await room.see('FAIL');
  await room.press('C').see(/70 \+ skip\(70\);.*\n.*> +╭ F1 HIGH 1\/1 ✓.*\n.*Step 70 is skipped/);
  await room.press('J').see(/> +╭ F2/, 'file 2 of 2');
  await room.press('enter').see('Raised by');
  await room.press('esc', 'k', 'a').until(() => room.stored().findings[1].triage.accepted);
  expect(room.stored().findings[0].triage.accepted).toBe(false);

  await room.see(/> +╭ F1/);

  await room.press('/', 'step(40)', 'enter', 'm').see('a.ts:40 before the change');
  await room.press('esc', 'j', 'M', 'j', 'j').see('3 lines selected');
  await room.press('m', 'Nothing checks it', 'shift+tab', 'enter').see(/42 +step\(42\).*\n.*╭ F3 HIGH you/);
  expect(room.stored().findings[2]).toMatchObject({
    title: 'Nothing checks it',
    evidence: { path: 'a.ts', side: 'new', line: 40, endLine: 42 },
  });
});
