import { expect, test } from 'vitest';
import { isCheckNote } from '../../../src/workflows/verify/check-notes.ts';
import { answer, concern, verify } from './support.ts';

const NOTES = [
  ['No issues found'],
  ['✓ Input validation check passed.'],
  ['Error handling looks good'],
  ['Verified: the query is safe'],
  ['F001 cleared, no finding'],
  ['F001 cleared, no finding', 'I suspected injection, but the id is only ever bound.', 'No action needed.'],
  ['**F-2** — resolved: no issue here'],
  ['F3 is now fixed', '', 'None: the id is bound.'],
  ['[CLEARED] SQL injection through id', 'The id never reaches the text of the query.', 'N/A'],
  ['Missing null check (not a bug)', '', '-'],
  ['Race on the counter: false alarm', '', 'Keep as is'],
  ['Checked and cleared: the handle no longer leaks'],
  ['C2: no concerns with the rollback'],
  ['Path traversal - OK'],
  ['The input is properly escaped'],
  ['Possible overflow in total', 'It looked unbounded, but the caller caps it. Not an issue.'],
  ['Rollback', 'Cleared, no finding. The backup is restored first.'],
];

const CONCERNS = [
  ['No input validation'],
  ['No check for problems with the token'],
  ['The signature check passes for any token'],
  ['With no token, the check passes'],
  ['Assumes that the cache is correct'],
  ['Nothing checks that the total is correct'],
  ['No rollback when only one check passes'],
  ['Expired token check passes', '', 'Compare exp with now.'],
  ['The session is not cleared'],
  ['Cache cleared on every request'],
  ['Token cleared, no error raised'],
  ['No finding is stored for an empty file'],
  ['The scan crashes on links: no findings'],
  ['F1 fixed, but the new query is unbounded'],
  ['F1 fixed; the new code leaks a handle'],
  ['F1 is not fixed'],
  ['F1 resolved', 'The id is bound. However, the limit is now concatenated.'],
  ['F001 cleared, no finding', '', 'Bind the limit too.'],
  ['The input is not properly escaped'],
  ['Only the first field is properly escaped'],
  ['Orders are lost', 'For an empty table, not a problem.'],
  ['Orders are lost', 'Not a problem today. It loses rows once there are two writers.'],
  ['Retry loop', '', 'No retries after a 4xx'],
  ['订单在复制前丢失', '', '先复制再删除'],
];

test('a note that a check passed is told from a concern', () => {
  const isNote = ([title, detail = '', fix = null]) => isCheckNote({ title, detail, fix });
  expect(NOTES.filter((entry) => !isNote(entry))).toEqual([]);
  expect(CONCERNS.filter(isNote)).toEqual([]);
});

test('such notes are not the concerns that a pass needs', async () => {
  const findings = ['F001', 'F002'].map((id) =>
    concern({ title: `${id} cleared, no finding`, detail: '', severity: 'low' }),
  );
  const { result } = await verify({ codex: { default: answer(findings, { searches: [] }) } });
  expect([result.verdict, result.findings]).toEqual(['INCONCLUSIVE', []]);
});
