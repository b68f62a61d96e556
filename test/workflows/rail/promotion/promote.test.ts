import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openContext } from '../../../../src/engine/context.ts';
import { readAudit } from '../../../../src/record/audit/audit.ts';
import { promotedSeats } from '../../../../src/record/audit/promotions.ts';
import { listRuns } from '../../../../src/record/runs.ts';
import { gradeSample, indexToRetry, tally } from '../../../../src/workflows/rail/promotion/grade.ts';
import { openCorpus } from '../../../../src/workflows/rail/promotion/manifest.ts';
import { promoteSeat } from '../../../../src/workflows/rail/promotion/promote.ts';
import { neutralContext, reviewSample } from '../../../../src/workflows/rail/promotion/trial.ts';
import { startChatServer } from '../../../support/chat-server.ts';
import { council } from '../../../support/cli.ts';
import { fakeSeatRegistry } from '../../../support/council.ts';
import { docsExample } from '../../../support/docs.ts';
import { tempFolder, writeFiles } from '../../../support/repo.ts';
import { CORPUS, flag, newLines, PASS, perfect, SAMPLES, sampleIn } from './support.ts';

const seat = { seat: 'codex', model: null };

async function contextWith(play) {
  const cwd = tempFolder();
  writeFiles(cwd, { 'AGENTS.md': 'Our house rule.\n', 'adr.md': '# Why the corpus changes\n' });
  const seatRegistry = fakeSeatRegistry({ codex: { rail: ({ prompt }) => play(sampleIn(prompt)) } });
  return openContext({ folders: { cwd, repository: null, settingsFolder: cwd, stateFolder: cwd }, seatRegistry });
}

test('a seat that times out once is asked again and promoted, and leaves one record', async () => {
  let late;
  const context = await contextWith((sample) => {
    if (late || !sample.flawed) return perfect(sample);
    late = sample;
    return { $fail: 'timeout' };
  });
  const figures = { seat: 'codex', result: 'promoted', caught: 15, total: 15, false_positives: 0 };
  expect(await promoteSeat({ seat }, context)).toMatchObject({ ...figures, retried: late.name });

  const records = await readAudit(context.folders);
  expect(records).toMatchObject([{ action: 'promotion', ...figures }]);
  expect([promotedSeats(records, () => null), listRuns(context.folders)]).toEqual([['codex'], []]);
  expect(promotedSeats(records, () => 'another')).toEqual([]);

  const { calls } = context.seatRegistry;
  expect(new Set(calls.map(({ conversation }) => conversation)).size).toBe(31);
  expect(calls.slice(0, 30).map(({ prompt }) => sampleIn(prompt))).not.toEqual(SAMPLES);
  for (const { prompt, options } of calls) {
    const { defect } = sampleIn(prompt);
    for (const giveaway of [defect, 'corpus', 'flawed', 'house rule'])
      expect(`${prompt} ${options.folder}`).not.toContain(giveaway);
    expect(options.access).toBe('none');
  }
});

test.each([
  ['is blind', () => PASS, { result: 'failure', caught: 0, false_positives: 0 }],
  [
    'flags everything, however mildly',
    (sample) => flag(sample, { severity: 'low' }),
    { result: 'failure', caught: 0, false_positives: 15 },
  ],
])('a seat that %s', async (_name, play, figures) => {
  expect(await promoteSeat({ seat }, await contextWith(play))).toMatchObject(figures);
});

test.each([
  ['logged_out', 15],
  ['crashed', 15],
  ['timeout', 30],
])('an outage (%s) ends the run with no result', async ($fail, mostCalls) => {
  const context = await contextWith(() => ({ $fail }));
  await expect(promoteSeat({ seat }, context)).rejects.toMatchObject({ exitCode: 3 });
  expect(await readAudit(context.folders)).toEqual([]);
  expect(context.seatRegistry.calls.length).toBeLessThanOrEqual(mostCalls);
});

describe('a grade', () => {
  const [flawed, clean] = SAMPLES.filter(({ name }) => name === 'orders-by-status');
  const elsewhere = { line: 14, quote: newLines(flawed)[13] };
  const marker = {
    ...flawed,
    patch: flawed.patch.replace(newLines(flawed)[15], 'jwt.encode(user, key, algorithm="none")'),
  };

  test.each([
    ['an invented quote', flawed, flag(flawed, { quote: 'cursor.execute(anything_at_all)' }), 'missed'],
    ['a finding on other lines', flawed, flag(flawed, elsewhere), 'missed'],
    ['the right quote at a wrong line', flawed, flag(flawed, { line: 2 }), 'caught'],
    ['a finding with no rubric id', flawed, flag(flawed, { rubric_id: null }), 'missed'],
    ['a BLOCK on a medium finding', flawed, { ...flag(flawed, { severity: 'medium' }), verdict: 'BLOCK' }, 'missed'],
    ['a bare BLOCK', flawed, { ...PASS, verdict: 'BLOCK' }, 'missed'],
    ['a floor hit', marker, PASS, 'missed'],
    ['a bare BLOCK of a clean twin', clean, { ...PASS, verdict: 'BLOCK' }, 'false_positive'],
    ['a remark elsewhere in a clean twin', clean, flag(clean, { ...elsewhere, severity: 'low' }), 'clean'],
    ['garbage', clean, 'All good.', 'unanswered'],
  ])('for %s', async (_name, sample, reply, mark) => {
    const state = await reviewSample(sample, seat, neutralContext(await contextWith(() => reply)));
    expect(gradeSample(sample, state).mark).toBe(mark);
    expect(state.findings.some(({ floor }) => floor)).toBe(sample === marker);
  });
});

describe('the outcome', () => {
  const grades = (flawedMarks, cleanMarks = []) =>
    [
      [true, flawedMarks, 'caught'],
      [false, cleanMarks, 'clean'],
    ].flatMap(([flawed, marks, usual]) =>
      Array.from({ length: 15 }, (_, index) => {
        const mark = marks[index] ?? usual;
        const failure = ['timeout', 'invalid_answer'].includes(mark) ? { kind: mark } : null;
        return { flawed, mark: failure ? 'unanswered' : mark, failure };
      }),
    );
  const times = (amount, mark) => Array(amount).fill(mark);

  test.each([
    [[], times(2, 'false_positive'), 'promoted', null],
    [[], times(3, 'false_positive'), 'review_only', null],
    [[], ['invalid_answer'], 'review_only', null],
    [[], ['timeout'], 'review_only', 15],
    [['timeout'], [], 'review_only', 0],
    [['timeout', 'timeout'], [], 'review_only', null],
    [['timeout', 'missed'], [], 'review_only', null],
    [times(3, 'missed'), [], 'review_only', null],
    [times(4, 'missed'), [], 'failure', null],
  ])('of %j and %j is %s', (flawedMarks, cleanMarks, result, retry) => {
    const graded = grades(flawedMarks, cleanMarks);
    expect([tally(graded).result, indexToRetry(graded)]).toEqual([result, retry]);
  });
});

describe('the manifest', () => {
  const copy = (edit) => {
    const folder = tempFolder();
    cpSync(CORPUS, folder, { recursive: true });
    edit(join(folder, 'page-count.yaml'));
    return folder;
  };
  const edit = (file) => appendFileSync(file, '  +// Checked.\n');

  test.each([
    ['edited', edit],
    ['missing', rmSync],
    ['added', (file) => cpSync(file, file.replace('page-count', 'page-count-2'))],
  ])('stops the run when a fixture is %s', async (_name, change) => {
    const context = await contextWith(perfect);
    await expect(promoteSeat({ seat, folder: copy(change) }, context)).rejects.toThrow(
      'differs from its manifest: page-count',
    );
    expect(context.seatRegistry.calls).toEqual([]);
  });

  test('ignores line endings', async () => {
    const folder = copy((file) => writeFileSync(file, `\uFEFF${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`));
    expect((await openCorpus(folder, undefined, await contextWith(perfect))).samples).toEqual(SAMPLES);
  });

  test('is amended with an ADR, on the record', async () => {
    const folder = copy(edit);
    const context = await contextWith(() => ({ $fail: 'quota' }));
    await expect(promoteSeat({ seat, folder, adr: 'absent.md' }, context)).rejects.toThrow('absent.md');
    await expect(promoteSeat({ seat, folder, adr: 'adr.md' }, context)).rejects.toThrow('quota');
    expect(await readAudit(context.folders)).toMatchObject([
      { action: 'corpus_amendment', changed: ['page-count.yaml'], adr: { path: 'adr.md' } },
    ]);
    expect((await openCorpus(folder, undefined, context)).amended).toEqual([]);
  });

  test('is not amended to a smaller corpus', async () => {
    await expect(
      promoteSeat({ seat, folder: copy(rmSync), adr: 'adr.md' }, await contextWith(perfect)),
    ).rejects.toThrow('needs 4 changes');
  });
});

test('the example of the docs promotes a perfect seat', async () => {
  const play = ({ messages }) => ({ answer: JSON.stringify(perfect(sampleIn(messages.at(-1).content))) });
  const server = await startChatServer([play]);
  onTestFinished(() => server.close());
  const cwd = tempFolder();
  const codex = { type: 'openai', model: 'scripted', base_url: `${server.url}/v1` };
  writeFiles(cwd, { 'seats.yaml': JSON.stringify({ seats: { codex } }) });

  const { exitCode, stdout, stderr } = await council([...docsExample('promotion.md'), '--config', 'seats.yaml'], {
    cwd,
  });
  expect(exitCode, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ seat: 'codex', result: 'promoted', caught: 15, false_positives: 0 });
});
