import { structuredPatch } from 'diff';
import { createChecker } from '../../src/findings/evidence/checker.ts';
import { addClaims } from '../../src/findings/merge.ts';
import { addReplies } from '../../src/findings/responses.ts';

/** A change between two trees of `{ path: text }`, in memory, with its checker and ways to raise and answer findings. */
export function reviewOf(before, after, { renames = {}, ...fields } = {}) {
  const moved = Object.values(renames);
  const paths = [...new Set([...Object.keys(before), ...Object.keys(after)])].filter((path) => !moved.includes(path));
  const files = paths
    .filter((path) => before[path] !== after[path])
    .map((path) => ({
      path,
      oldPath: renames[path] ?? null,
      status: renames[path] ? 'renamed' : !(path in before) ? 'added' : path in after ? 'modified' : 'deleted',
      hunks: structuredPatch('', '', before[renames[path] ?? path] ?? '', after[path] ?? '', '', '', { context: 3 })
        .hunks,
      skipped: null,
    }));
  const subject = { kind: 'change', description: 'the change', id: 'one', snapshot: null, files, ...fields };
  const reads = [];
  const checker = createChecker(subject, {
    read: (path) => (reads.push(path), after[path] ?? null),
    paths: () => Object.keys(after),
  });
  return {
    subject,
    checker,
    reads,
    raise: (bySeat, findings = [], round = 0) =>
      addClaims(
        findings,
        Object.entries(bySeat).map(([seat, claims]) => ({ seat, round, shard: 0, claims })),
        checker,
      ),
    /** The seat called `chair` is the chairman. */
    answer: (findings, seat, stance, fields = {}) => {
      const reply = { finding: 'F1', path: null, line: null, quote: null, reason: 'A reason.', severity: null, stance };
      const replies = [{ ...reply, ...fields }];
      return addReplies(findings, { seat, byChairman: seat === 'chair', round: 1, replies }, checker);
    },
  };
}

export function claim(fields) {
  const empty = { path: null, line: null, quote: null, title: 'A problem', detail: '', fix: null, rubric_id: null };
  return { ...empty, dimension: 'security', severity: 'high', ...fields };
}

export function linesOf(...lines) {
  return `${lines.flat().join('\n')}\n`;
}

export function padding(name, length) {
  return Array.from({ length }, (_, index) => `const ${name}${index} = ${index};`);
}

export const QUERY = 'const rows = db.query(`SELECT * FROM users WHERE name = ${name}`);';

const head = ['export function greet(person) {', '  return person.name.trim();', '}', ...padding('pad', 6)];
export const BEFORE = linesOf(head, 'function find(name) {', '  requireLogin(session);', '  return [];', '}');
/** Lines 1 to 9 are as before, and the hunk begins at 8. Lines 11 to 13 are added; the old 11 and 12 are removed. */
export const AFTER = linesOf(
  head,
  'function find(name) {',
  '  assertShort(name);',
  `  ${QUERY}`,
  '  return rows[0].id;',
  '}',
);

export const sample = () => reviewOf({ 'src/db.ts': BEFORE }, { 'src/db.ts': AFTER });

export const AT = {
  query: { path: 'src/db.ts', line: 12, quote: QUERY },
  guard: { path: 'src/db.ts', line: 11, quote: 'assertShort(name);' },
  result: { path: 'src/db.ts', line: 13, quote: 'return rows[0].id;' },
  removed: { path: 'src/db.ts', line: 11, quote: 'requireLogin(session);' },
  outside: { path: 'src/db.ts', line: 2, quote: 'return person.name.trim();' },
  invented: { path: 'src/db.ts', line: 12, quote: 'db.raw(userInput)' },
};

export const injection = (fields) =>
  claim({
    ...AT.query,
    title: 'SQL injection in the user lookup',
    detail: 'The name is interpolated into the statement, so an attacker can run arbitrary SQL.',
    ...fields,
  });

export const injectionReworded = (fields) =>
  claim({
    ...AT.query,
    title: 'Unescaped input reaches the database',
    detail: 'Concatenating name lets a caller inject SQL. Bind it as a parameter.',
    ...fields,
  });

/** Another issue on the same line and in the same dimension, naming the same identifiers. */
export const exposure = (fields) =>
  claim({
    ...AT.query,
    title: 'The query selects password hashes',
    detail: 'SELECT * FROM users loads every column of the rows where name matches, the hash included.',
    ...fields,
  });

export function floorHit(fields) {
  const hit = { check: 'secret', title: 'A token is committed', detail: '', dimension: 'security', digest: 'd1' };
  return { ...hit, path: 'src/db.ts', line: 11, quote: 'token = "[MASKED]"', ...fields };
}
