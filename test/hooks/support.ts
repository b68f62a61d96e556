import { injection, QUERY } from '../support/council.ts';

export const BOUND = 'const rows = db.query("SELECT * FROM users WHERE id = ?", [id]);';
export const PASS = { summary: 'It is sound.', verdict: 'PASS' };
export const BLOCK = { summary: 'It is open to injection.', verdict: 'BLOCK', findings: [injection()] };

/** One file of enough lines to need the primary, with `query` at line 3. */
export const source = (query = QUERY) => ({
  'src/db.js': `export function users(db, id) {\n  db.open();\n  ${query}\n${'  db.tick();\n'.repeat(8)}  return rows;\n}\n`,
});
