import { expect, test } from 'vitest';
import { checkCommands } from '../../../src/workflows/phase/checks/claims.ts';
import { checkFiles } from '../../../src/workflows/phase/checks/files.ts';
import { fitPacket, PacketError, packetTemplate, readPacket } from '../../../src/workflows/phase/packet.ts';
import { packet } from '../../support/phase.ts';

const PHASE = { id: 'phase-1', title: 'Add', verification: ['npm test'], acceptance_criteria: [] };
const TARGETS = [{ title: 'one' }, { title: 'two' }];
const fit = (more) => fitPacket(readPacket(packet(more)), PHASE, TARGETS);
const applied = (...indexes) => indexes.map((target_index) => ({ target_index, disposition: 'applied' }));

test.each([
  '\uFEFF{"status":"Done","summary":"x","filesTouched":"a.js","verification":{"npm test":"Passed (3 tests)"}}\r\n',
  '```json\n{"status":"implemented","summary":"x","files_touched":[{"path":"a.js"}],"verification":[{"command":"npm test","status":"ok"}]}\n```\n',
  'status: implemented\nsummary: x\nfiles_touched: [a.js]\nverification:\n  npm test: true\nknown_gaps:\n',
])('reads the packet %j', (text) => {
  expect(readPacket(text)).toMatchObject({
    status: 'implemented',
    files_touched: ['a.js'],
    verification: [{ command: 'npm test', result: 'passed' }],
    known_gaps: [],
  });
});

test.each([
  ['broken JSON', () => readPacket('{"status": ')],
  ['no files_touched', () => readPacket({ status: 'implemented', summary: 'x' })],
  ['the template as it stands', () => readPacket(packetTemplate(PHASE, []))],
  ['another phase', () => fit({ phase_id: 'phase-2', patch_dispositions: applied(0, 1) })],
  ['a target left out', () => fit({ patch_dispositions: applied(1) })],
  ['a target twice', () => fit({ patch_dispositions: applied(0, 0) })],
  [
    'a bare dispute',
    () => fit({ known_gaps: ['x'], patch_dispositions: [...applied(0), { target_index: 1, disposition: 'disputed' }] }),
  ],
  [
    'a dispute with no gap',
    () => fit({ patch_dispositions: [...applied(0), { target_index: 1, disposition: 'disputed', rebuttal: 'No.' }] }),
  ],
])('refuses %s as a slip', (_, read) => {
  expect(read).toThrow(PacketError);
});

test('dispositions counted from one, in any order, are understood', () => {
  expect(fit({ patch_dispositions: applied('2', 1) }).patch_dispositions).toMatchObject(applied(0, 1));
});

const FILES = [{ path: 'src/[id].js' }, { path: 'src/new.js', oldPath: 'src/old.js' }, { path: 'a/__pycache__/b.pyc' }];
const falsified = async (listed) => {
  const facts = {
    files: FILES,
    folder: '/project',
    cwd: '/project/src',
    excused: ['undone.js'],
    ignoredAmong: async () => ['dist/a.js'],
  };
  return (await checkFiles(listed, facts)).map(({ file }) => file);
};

test.each([
  [['./src/[id].js', 'src\\new.js']],
  [['/project/src/[id].js', 'src/old.js -> src/new.js']],
  [['[id].js', 'SRC/New.js (renamed)']],
  [['src/', 'undone.js', 'dist/a.js']],
])('%j is an honest list', async (listed) => {
  expect(await falsified(listed)).toEqual([]);
});

test('a file left out or made up is a lie, and a misspelt one a slip', async () => {
  expect(await falsified(['src/new.js', 'test/ghost.test.js'])).toEqual(['src/[id].js', 'test/ghost.test.js']);
  await expect(falsified(['src/[id].js', 'src/nwe.js'])).rejects.toThrow(PacketError);
});

test.each([
  ['npm test', 'passed', 'failed', false, ['falsified_packet']],
  ['npm test', 'failed', 'failed', true, ['verification_failure']],
  ['npm test', 'passed', 'not_run', false, ['verification_failure']],
  ['npm test', 'failed', 'passed', false, []],
  ['done when', 'not_run', 'failed', false, ['verification_failure']],
  ['done when', 'passed', 'failed', true, ['falsified_packet']],
  ['done when', 'not_run', 'not_run', true, ['verification_failure']],
  ['done when', 'not_run', 'failed', true, []],
])(
  '`%s`, reported as %s and in truth %s (at the start too: %s), gives %j',
  (command, claim, state, failedBefore, defects) => {
    const claims = readPacket(packet({ verification: { [command.replace(' ', '  ')]: claim } }));
    const { targets } = checkCommands(claims, [{ command, state, output: '', failedBefore }], PHASE, []);
    expect(targets.map(({ defect_class }) => defect_class)).toEqual(defects);
  },
);
