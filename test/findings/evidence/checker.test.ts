import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findFolders } from '../../../src/config/folders.ts';
import { loadProject } from '../../../src/config/project.ts';
import { createChecker } from '../../../src/findings/evidence/checker.ts';
import { freezeSubject } from '../../../src/subject/freeze.ts';
import { renderShard } from '../../../src/subject/shards/render.ts';
import { shardSubject } from '../../../src/subject/shards/split.ts';
import { resolveTarget } from '../../../src/subject/target.ts';
import { inertPath } from '../../../src/subject/workspace/agent-files.ts';
import { openWorkspace } from '../../../src/subject/workspace/open.ts';
import { AFTER, AT, BEFORE, linesOf, padding, QUERY, reviewOf, sample } from '../../support/findings.ts';
import { createRepo } from '../../support/repo.ts';

const place = ({ state, side, line, endLine }) => `${state} ${side} ${line}-${endLine}`;
const added = (...lines) => reviewOf({}, { 'a.ts': linesOf(...lines) }).checker;
const { checker } = sample();

describe('quotes', () => {
  test.each([
    ['verbatim', QUERY, 'holds new 12-12'],
    ['part of a line', 'WHERE name = ${name}', 'holds new 12-12'],
    ['other whitespace', 'return\trows[ 0 ].id ;\r\n', 'holds new 13-13'],
    ['a diff marker', '+  assertShort(name);', 'holds new 11-11'],
    ['numbered gutters', `10 function find(name) {\n11+  assertShort(name);\n12+  ${QUERY}`, 'holds new 10-12'],
    ['a gutter with a bar', '11 | assertShort(name);', 'holds new 11-11'],
    ['a code fence', '```ts\nassertShort(name);\n```', 'holds new 11-11'],
    ['backticks', '`assertShort(name);`', 'holds new 11-11'],
    ['an elision within a line', 'db.query(`SELECT … ${name}`);', 'holds new 12-12'],
    ['an elided body', 'function find(name) {\n  // ... more code\n  return rows[0].id;\n}', 'holds new 10-14'],
    ['stitched lines', 'assertShort(name);\nreturn rows[0].id;', 'holds new 11-13'],
    ['a removed line', 'requireLogin(session);', 'holds old 11-11'],
    ['a removed line with its gutter', '11-  requireLogin(session);', 'holds old 11-11'],
    ['both sides of the diff', '-  return [];\n+  assertShort(name);', 'holds new 11-11'],
    ['a line of context', 'function find(name) {', 'holds new 10-10'],
    ['code beyond the hunks', AT.outside.quote, 'outside new 2-2'],
  ])('%s', (_, quote, expected) => {
    expect(place(checker.check({ path: 'src/db.ts', line: 40, quote }))).toBe(expected);
  });

  test.each([
    ['db.raw(userInput)', 'not in src/db.ts'],
    ['assertShort(name); ... db.raw(userInput)', 'not in'],
    ['assertShort(name);\ndb.raw(userInput)', 'not in'],
    ['return rows[0].id; ... assertShort(name);', 'not in'],
    ['}', 'too slight'],
    ['14 }', 'too slight'],
    ['return', 'too slight'],
    ['name', 'too slight'],
    ['const ... = ... ( ... );', 'too slight'],
    ['...', 'too slight'],
    [null, 'quotes nothing'],
  ])('%j fails', (quote, problem) => {
    expect(checker.check({ ...AT.query, quote })).toMatchObject({
      state: 'failed',
      problem: expect.stringContaining(problem),
    });
  });

  test('a quote cannot end inside a number or a name', () => {
    const limits = added('const limit = 100;');
    expect(limits.check({ path: 'a.ts', line: 1, quote: 'limit = 10' }).state).toBe('failed');
    expect(limits.check({ path: 'a.ts', line: 1, quote: 'limit = 100' }).state).toBe('holds');
  });

  test('a spread, a list item, Chinese and curly quotes are read as they stand', () => {
    const file = added('call(...args);', '- ship it in May', '密码 = "明文"', "greet('you')");
    const lines = ['call(...args)', '- ship it in May', '密码 = “明文”', 'greet(‘you’)'].map(
      (quote) => file.check({ path: 'a.ts', line: null, quote }).line,
    );
    expect(lines).toEqual([1, 2, 3, 4]);
  });

  test('the excerpt marks the cited line among three on each side', () => {
    const shown = checker
      .check(AT.guard)
      .excerpt.map(({ number, mark, cited }) => `${number}${mark}${cited ? '*' : ''}`);
    expect(shown).toEqual(['8 ', '9 ', '10 ', '11+*', '12+', '13+', '14 ']);
  });
});

describe('a quote that stands several times', () => {
  const text = (second, third) => linesOf('save(user);', padding('a', 18), second, padding('b', 19), third);
  const { checker: repeated } = reviewOf(
    { 'a.ts': text('old();', 'older();') },
    { 'a.ts': text('save(user);', 'save(user);') },
  );

  test.each([
    ['stays on the cited line', 1, 1],
    ['prefers a changed line to a nearer one', 2, 20],
    ['then the nearest', 33, 40],
    ['takes the first changed line when none is cited', null, 20],
  ])('%s', (_, line, expected) => {
    expect(repeated.check({ path: 'a.ts', line, quote: 'save(user);' }).line).toBe(expected);
  });

  test('is on the new side, unless its gutter says removed', () => {
    const { checker: both } = reviewOf({ 'a.ts': 'send(mail, 1);\n' }, { 'a.ts': 'send(mail, 2);\n' });
    expect(both.check({ path: 'a.ts', line: 1, quote: 'send(mail,' }).side).toBe('new');
    expect(both.check({ path: 'a.ts', line: 1, quote: '- send(mail,' }).side).toBe('old');
  });
});

describe('paths', () => {
  test.each([
    './src/db.ts',
    'b/src/db.ts',
    'src\\db.ts',
    '/tmp/workspace/src/db.ts',
    'C:\\repo\\src\\db.ts:12-14',
    'src/db.ts:12',
    '`db.ts`',
    'SRC/DB.ts',
    'src/db.ts.inert',
    'https://example.com/o/r/blob/abc/src/db.ts#L12-L20',
    null,
  ])('%s names the file', (path) => {
    expect(checker.check({ path, line: null, quote: QUERY })).toMatchObject({
      state: 'holds',
      path: 'src/db.ts',
      line: 12,
    });
  });

  test.each(['../src/db.ts', 'src/../../db.ts', '/etc/passwd', 'lib/db.ts', '__proto__'])(
    '%s is never read',
    (path) => {
      const review = sample();
      expect(review.checker.check({ path, line: 12, quote: QUERY }).problem).toContain('is not a file under review');
      expect(review.reads).toEqual([]);
    },
  );

  test('the quote decides between files of one name, and a folder called a is no prefix', () => {
    const two = reviewOf(
      {},
      { 'a/x.ts': 'first(1);\n', 'x.ts': 'second(2);\n', 'p/i.ts': 'third(3);\n', 'q/i.ts': 'fourth(4);\n' },
    );
    expect(two.checker.check({ path: 'i.ts', line: 1, quote: 'fourth(4)' }).path).toBe('q/i.ts');
    expect(two.checker.check({ path: './a/x.ts', line: 1, quote: 'second(2)' }).state).toBe('failed');
    expect(two.checker.check({ path: null, line: 1, quote: 'second(2)' }).problem).toBe('it names no file');
  });

  test('an old name leads to the renamed file, and a deleted file can be cited', () => {
    const before = { 'old.ts': BEFORE, 'gone.ts': 'audit(event);\n' };
    const moved = reviewOf(before, { 'new.ts': AFTER }, { renames: { 'new.ts': 'old.ts' } }).checker;
    expect(moved.check({ ...AT.query, path: 'old.ts' })).toMatchObject({ state: 'holds', path: 'new.ts' });
    expect(place(moved.check({ path: 'gone.ts', line: 1, quote: 'audit(event)' }))).toBe('holds old 1-1');
  });
});

describe('subjects', () => {
  test('a patch is checked against its own hunks', () => {
    const patch = reviewOf({ 'src/db.ts': BEFORE }, { 'src/db.ts': AFTER }, { kind: 'patch' });
    expect([AT.query, AT.removed, AT.outside].map((at) => patch.checker.check(at).state)).toEqual([
      'holds',
      'holds',
      'failed',
    ]);
    expect(patch.reads).toEqual([]);
  });

  test('a plan may cite itself and the code that it speaks of', () => {
    const plan = reviewOf(
      { 'src/db.ts': AFTER },
      { 'src/db.ts': AFTER, 'plan.md': '## Rollout\n' },
      { kind: 'documents' },
    );
    expect(place(plan.checker.check({ path: 'plan.md', line: null, quote: '## Rollout' }))).toBe('holds new 1-1');
    expect(place(plan.checker.check(AT.query))).toBe('holds new 12-12');
  });

  test('a question has nothing to cite', () => {
    expect(reviewOf({}, {}, { kind: 'question' }).checker.check(AT.query)).toMatchObject({
      state: 'uncited',
      path: null,
    });
  });
});

describe('properties', () => {
  const names = fc.uniqueArray(fc.stringMatching(/^[a-z]{3,8}$/), { minLength: 3, maxLength: 12 });
  const code = (list) => list.map((name) => `  const ${name} = load_${name}( ${name.length} );`);

  test('a true quote is found whatever its spacing, gutter and line number', () => {
    const gutter = fc.constantFrom('', '+', '+ ', '7+', '7+ ', '7: ', '7 | ');
    fc.assert(
      fc.property(
        names,
        fc.nat(),
        fc.nat(),
        gutter,
        fc.constantFrom('', ' ', '\t  '),
        (list, pick, line, mark, space) => {
          const start = pick % (list.length - 1);
          const quoted = code(list).slice(start, start + 2);
          const quote = quoted.map((text) => mark + text.replaceAll(' ', space)).join('\r\n');
          expect(place(added(code(list)).check({ path: 'a.ts', line, quote }))).toBe(
            `holds new ${start + 1}-${start + 2}`,
          );
        },
      ),
    );
  });

  test('one invented part fails a quote, however it is joined', () => {
    fc.assert(
      fc.property(names, fc.nat(2), fc.constantFrom('\n', ' ... ', '\n…\n'), (list, at, joint) => {
        const quote = code(list).slice(0, 2).toSpliced(at, 0, 'INVENTED(call);').join(joint);
        expect(added(code(list)).check({ path: 'a.ts', line: 1, quote }).state).toBe('failed');
      }),
    );
  });

  test('no path or quote makes it throw or read beyond the subject', () => {
    const path = fc.array(fc.constantFrom('..', '.', '', 'src', 'db.ts', 'C:', 'a', '~'), { maxLength: 6 });
    fc.assert(
      fc.property(path, fc.oneof(fc.constant(QUERY), fc.string({ unit: 'binary' })), (segments, quote) => {
        const review = sample();
        review.checker.check({ path: segments.join('/'), line: 1, quote });
        expect(review.reads.filter((read) => read !== 'src/db.ts')).toEqual([]);
      }),
    );
  });
});

test('lines copied from the prompt for a real change hold where they stand, in a CRLF file too', async () => {
  const crlf = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const repo = createRepo({ 'src/db.ts': crlf(BEFORE), 'AGENTS.md': 'Use tabs.\n' }).write({
    'src/db.ts': crlf(AFTER),
  });
  const where = await findFolders(repo.root);
  const { config } = await loadProject({ folders: where });
  const subject = await freezeSubject(await resolveTarget({ kind: 'uncommitted' }, where), { folders: where, config });
  const workspace = await openWorkspace(subject, where);
  const real = createChecker(subject, workspace);
  const path = join(workspace.folder, 'src/db.ts');
  const rows = renderShard(subject, shardSubject(subject.files, 10_000)[0], workspace).split('\n');
  const copied = (start) => place(real.check({ path, line: null, quote: rows.find((row) => row.startsWith(start)) }));

  expect(['1 ', '10 ', '11-', '12+'].map(copied)).toEqual([
    'outside new 1-1',
    'holds new 10-10',
    'holds old 11-11',
    'holds new 12-12',
  ]);
  expect(real.check({ path: inertPath('AGENTS.md'), line: 1, quote: 'Use tabs.' })).toMatchObject({
    state: 'outside',
    path: 'AGENTS.md',
  });
  await workspace.release();
});
