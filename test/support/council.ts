import { onTestFinished } from 'vitest';
import { findFolders } from '../../src/config/folders.ts';
import { openCouncils } from '../../src/workflows/council/councils.ts';
import { fakeSeatRegistry } from './fake-seats.ts';
import { createRepo } from './repo.ts';

export { fakeSeatRegistry };

export const QUERY = 'const rows = db.query("SELECT * FROM users WHERE id = " + id);';
export const GUARD = 'if (!Number.isInteger(limit)) throw new Error("limit");';

/** A branch that adds `QUERY` at src/db.js:3 and `return rows.slice(0, limit);` at line 4, under the unchanged `GUARD`. */
export function changedRepo() {
  const source = (...body) =>
    `export function users(db, id, limit) {\n${[GUARD, ...body].map((line) => `  ${line}\n`).join('')}}\n`;
  return createRepo({ 'src/db.js': source() })
    .branch('feature')
    .commit({ 'src/db.js': source(QUERY, 'return rows.slice(0, limit);') }, 'List users');
}

export const injection = (more = {}) => ({
  path: 'src/db.js',
  line: 3,
  quote: QUERY,
  title: 'SQL injection through id',
  detail: 'The id is concatenated into the SQL query.',
  dimension: 'security',
  severity: 'critical',
  ...more,
});

export const badLimit = (more = {}) => ({
  path: 'src/db.js',
  line: 4,
  quote: 'return rows.slice(0, limit);',
  title: 'A fractional limit truncates oddly',
  detail: 'Nothing validates limit before slicing.',
  dimension: 'correctness',
  severity: 'medium',
  ...more,
});

/** Real councils on a real repository, with in-process seats. Name them gemini, codex and claude to get the default council. */
export async function testCouncils(scripts, { repo = changedRepo(), detected, ...options } = {}) {
  const seatRegistry = fakeSeatRegistry(scripts, detected);
  const councils = await openCouncils({ folders: await findFolders(repo.root), seatRegistry, ...options });
  onTestFinished(() => councils.close());
  return { councils, seatRegistry, repo };
}

/** Holds a whole council and gives its final state too. */
export async function holdCouncil(scripts, { request = 'Review this change.', preset = null, ...options } = {}) {
  const held = await testCouncils(scripts, options);
  const session = await held.councils.convene(request, preset);
  await session.settled();
  return { ...held, session, state: session.run.state };
}
