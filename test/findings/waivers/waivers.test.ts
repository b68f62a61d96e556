import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addFloorHits } from '../../../src/findings/floor-findings.ts';
import { parseWaivers, removeWaiver, renderWaiver, saveWaiver } from '../../../src/findings/waivers/file.ts';
import { applyWaivers, loadWaivers, waiverFor } from '../../../src/findings/waivers/waivers.ts';
import {
  AFTER,
  AT,
  claim,
  exposure,
  floorHit,
  injection,
  injectionReworded,
  linesOf,
  padding,
  QUERY,
  reviewOf,
  sample,
} from '../../support/findings.ts';
import { createRepo, tempFolder } from '../../support/repo.ts';

const FILE = '.council/waivers.yaml';
const WORD = { reason: 'Names come from a fixed list.', by: 'Test', at: 0 };
const { raise, subject } = sample();
const waive = (raised, word = WORD) => waiverFor(raise({ a: [raised] })[0], subject, word);
const waiver = waive(injection());

function statusLater(text, raised, waivers = [waiver]) {
  const later = reviewOf({}, { [raised.path]: text }, { id: 'two' });
  return applyWaivers(later.raise({ b: [raised] }), waivers, later.subject)[0].status;
}

describe('what a waiver covers', () => {
  test.each([
    ['the issue reworded', AFTER, injectionReworded(), 'waived'],
    ['a longer quote', AFTER, injection({ quote: `${AT.guard.quote}\n${QUERY}` }), 'waived'],
    [
      'changed code, though the quote still holds',
      AFTER.replace('users', 'admins'),
      injection({ quote: 'name = ${name}' }),
      'standing',
    ],
    ['another issue on the line', AFTER, exposure(), 'standing'],
    [
      'another in the same phrasing',
      AFTER,
      injection({ title: 'No rate limit in the user lookup', detail: 'An attacker can list accounts.' }),
      'standing',
    ],
    ['the issue on the next line', AFTER, injection(AT.result), 'standing'],
    ['the issue in another file', AFTER, injection({ path: 'src/copy.ts' }), 'standing'],
  ])('%s', (_, text, raised, status) => {
    expect(statusLater(text, raised)).toBe(status);
  });

  test('it lapses when any of its lines changes, however far from the new quote', () => {
    const text = linesOf('const input = trusted();', padding('a', 10), QUERY);
    const wide = reviewOf({}, { 'src/db.ts': text }).raise({
      a: [injection({ quote: `input = trusted(); … ${QUERY}` })],
    });
    const waivers = [waiverFor(wide[0], subject, WORD)];
    expect(statusLater(text, injection(), waivers)).toBe('waived');
    expect(statusLater(text.replace('trusted', 'request'), injection(), waivers)).toBe('standing');
  });

  test('it follows a rename', () => {
    const later = reviewOf(
      { 'src/db.ts': AFTER.replace('rows[0]', 'rows') },
      { 'lib/db.ts': AFTER },
      { renames: { 'lib/db.ts': 'src/db.ts' } },
    );
    expect(applyWaivers(later.raise({ a: [injection()] }), [waiver], later.subject)[0].status).toBe('waived');
  });

  test('it is lifted when it has gone, and an untouched finding is the same object', () => {
    const findings = raise({ a: [injection(), exposure()] });
    const waived = applyWaivers(findings, [waiver], subject);
    expect(waived[0].triage.waiver).toEqual({ id: waiver.id, reason: WORD.reason, by: 'Test', pending: false });
    expect(waived[1]).toBe(findings[1]);
    expect(applyWaivers(waived, [], subject)).toEqual(findings);
  });

  test('one for a failed command or an unverified finding holds for that subject only', () => {
    const command = floorHit({ check: 'command', path: null, line: null, quote: null });
    const findings = addFloorHits(raise({ a: [injection(AT.invented)] }), [command, floorHit()]);
    const waivers = findings.map((finding) => waiverFor(finding, subject, WORD));
    const statuses = (id) => applyWaivers(findings, waivers, { ...subject, id }).map(({ status }) => status);
    expect(statuses('one')).toEqual(['waived', 'waived', 'waived']);
    expect(statuses('two')).toEqual(['unverified', 'standing', 'waived']);
    expect(applyWaivers(addFloorHits([], [floorHit({ digest: 'another' })]), waivers, subject)[0].status).toBe(
      'standing',
    );
  });

  test("it is made from a result's finding alone, and needs a reason", () => {
    const { title, detail, dimension, severity, evidence, floor } = raise({ a: [injection()] })[0];
    expect(waiverFor({ title, detail, dimension, severity, evidence, floor }, { id: 'one' }, WORD)).toEqual(waiver);
    expect(() => waive(injection(), { ...WORD, reason: ' \n' })).toThrow('needs a reason');
  });

  test('property: moved and indented code stays waived, and edited code does not', () => {
    fc.assert(
      fc.property(fc.nat(40), fc.nat(8), fc.stringMatching(/^[a-z]{1,6}$/), (shift, indent, edit) => {
        const text = (line) => linesOf(padding('a', shift), ' '.repeat(indent) + line);
        const raised = injectionReworded({ quote: 'WHERE name = ${name}' });
        expect(statusLater(text(QUERY), raised)).toBe('waived');
        expect(statusLater(text(QUERY.replace('users', `users${edit}`)), raised)).toBe('standing');
      }),
      { numRuns: 50 },
    );
  });

  test('property: a value from the code is never written, and what is written reads back and applies', () => {
    fc.assert(
      fc.property(fc.stringMatching(/^z[a-z0-9]{9,20}$/), fc.string({ unit: 'grapheme' }), (value, words) => {
        const line = `login("${value}");`;
        const raised = claim({
          path: 'a.ts',
          line: 1,
          quote: line,
          title: `${words} password ${value}`,
          detail: value,
        });
        const [finding] = reviewOf({}, { 'a.ts': line }).raise({ a: [raised] });
        const text = renderWaiver(waiverFor(finding, subject, { ...WORD, reason: `${value}: ${words}` }));
        expect(text).not.toContain(value);
        expect(statusLater(line, raised, parseWaivers(text))).toBe('waived');
      }),
      { numRuns: 40 },
    );
  });
});

describe('the file', () => {
  const other = waive(exposure());
  const repo = createRepo(null);

  test('saving and removing keep comments, BOM and CRLF aside, and leave room to paste', async () => {
    const written = `# Ours.\nformat: 1\nwaivers:\n  # Agreed in May.\n${renderWaiver(waiver).replace(/^(?=.)/gm, '  ')}`;
    repo.write({ [FILE]: `\uFEFF${written.replaceAll('\n', '\r\n')}` });
    await saveWaiver(repo.root, other);
    await saveWaiver(repo.root, { ...waiver, reason: 'Still fine.' });
    expect(parseWaivers(repo.read(FILE))).toEqual([{ ...waiver, reason: 'Still fine.' }, other]);
    expect(repo.read(FILE)).toMatch(/# Ours\.\r\n[^]*# Agreed in May\.\r\n/);
    await removeWaiver(repo.root, other.id);
    await removeWaiver(repo.root, waiver.id);
    expect(parseWaivers(repo.read(FILE) + renderWaiver(other))).toEqual([other]);
  });

  test.each([
    null,
    '',
    '# Only a note.\n',
    'format: 1\nwaivers: []\n',
    '---\n',
    `---\n${renderWaiver(other)}`,
    renderWaiver(other),
  ])('saves into %j, under a format version', async (text) => {
    repo.write({ [FILE]: text });
    await saveWaiver(repo.root, waiver);
    expect(parseWaivers(repo.read(FILE))).toEqual([...parseWaivers(text ?? ''), waiver]);
    expect(repo.read(FILE)).toMatch(/^format: 1$/m);
  });

  test('saves at once lose nothing, and a token in the reason is masked', async () => {
    const token = `ghp_${'a1B2c3'.repeat(6)}`;
    repo.write({ [FILE]: null });
    await Promise.all([saveWaiver(repo.root, waiver), saveWaiver(repo.root, { ...other, reason: `Revoked ${token}` })]);
    expect(parseWaivers(repo.read(FILE))).toHaveLength(2);
    expect(repo.read(FILE)).not.toContain(token);
  });

  test.each([
    ['format: 2\n', 'waivers.yaml:1'],
    [`waivers:\n${renderWaiver({ ...waiver, reason: '' })}`, 'waivers.yaml:5'],
    ['waivers: [\n', 'not valid YAML'],
  ])('%j is refused and left as it is', async (text, message) => {
    repo.write({ [FILE]: text });
    await expect(saveWaiver(repo.root, other)).rejects.toThrow(message);
    expect(repo.read(FILE)).toBe(text);
  });

  test('removing from no file makes none', async () => {
    const root = tempFolder();
    await removeWaiver(root, waiver.id);
    expect(existsSync(join(root, '.council'))).toBe(false);
  });

  test('a gate counts those of the base, and only lists what the change added or edited', async () => {
    const third = waive(injection(AT.result));
    const project = createRepo({ [FILE]: renderWaiver(waiver) + renderWaiver(third) });
    const base = project.git('rev-parse', 'HEAD');
    project.commit({
      [FILE]: [waiver, { ...third, code: waiver.code, issue: other.issue }, other].map(renderWaiver).join(''),
    });
    const snapshot = { base, head: project.git('rev-parse', 'HEAD'), isCheckout: true };
    const load = (options, fields) =>
      loadWaivers({
        folders: { repository: project },
        subject: { ...subject, snapshot: { ...snapshot, ...fields } },
        gate: true,
        acceptNew: false,
        ...options,
      });
    const statuses = async (...args) =>
      applyWaivers(raise({ a: [injection(), exposure()] }), await load(...args), subject).map(
        ({ status, triage }) => status + (triage.waiver?.pending ? ', pending' : ''),
      );

    expect(await statuses()).toEqual(['waived', 'standing, pending']);
    expect(await statuses({ acceptNew: true })).toEqual(['waived', 'waived']);
    expect(await statuses({ gate: false })).toEqual(['waived', 'waived']);
    expect(await statuses({}, { base: null })).toEqual(['standing, pending', 'standing, pending']);
    project.write({ [FILE]: null });
    expect(await statuses()).toEqual(['standing', 'standing']);
    expect(await statuses({}, { isCheckout: false })).toEqual(['waived', 'standing, pending']);
  });
});

test('the blank of a pasted entry is no reason', async () => {
  const blank = { ...waiver, reason: 'SAY WHY' };
  expect(() => parseWaivers(renderWaiver(blank))).toThrow(/reason cannot be "SAY WHY"/);
  await expect(saveWaiver(tempFolder(), blank)).rejects.toThrow('SAY WHY');
});

test('a file whose lines end in CR alone is read and edited like any other', async () => {
  const repo = createRepo().write({ [FILE]: `# Ours\nwaivers:\n${renderWaiver(waiver)}`.replaceAll('\n', '\r') });
  expect(parseWaivers(repo.read(FILE))).toEqual([waiver]);
  const other = waive(exposure());
  await saveWaiver(repo.root, other);
  expect(parseWaivers(repo.read(FILE))).toEqual([waiver, other]);
});
