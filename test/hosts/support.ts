import { onTestFinished, vi } from 'vitest';
import { realWorld } from '../../src/common/world.ts';
import { Run } from '../../src/engine/run.ts';
import { planPost } from '../../src/hosts/post/plan.ts';
import { sendPost } from '../../src/hosts/post/send.ts';
import { freezeRepo } from '../support/frozen.ts';
import { createRepo } from '../support/repo.ts';
import { play, startOf } from '../support/reviewed.ts';

export const PATH = 'src/users.js';
export const QUERY = "\tconst row = db.query('SELECT * FROM users WHERE id = ' + id);";
export const BOUND = "\tconst row = db.query('SELECT * FROM users WHERE id = ?', [id]);";
export const SIGN = '\treturn sign({ sub: row.id }, { expiresIn: Infinity });';
const FILLER = Array.from({ length: 12 }, (_, n) => `export const limit${n} = ${n};`);
export const BEFORE = ['export function login(db, id) {', '\trequireSession(db);', '}', ...FILLER, ''].join('\n');
export const AFTER = BEFORE.replace('\trequireSession(db);', `${QUERY}\n${SIGN}`);

const claim = (fields) => ({ path: PATH, dimension: 'security', severity: 'high', fix: null, ...fields });
export const INJECTION = claim({
  line: 2,
  quote: QUERY,
  severity: 'critical',
  title: 'SQL injection in the lookup',
  detail: 'Untrusted input is joined into the statement, so an attacker reads every account.',
  fix: `\`\`\`js\n${BOUND}\n\`\`\``,
});
export const EXPIRY = claim({
  line: 3,
  quote: SIGN,
  title: 'Tokens never expire',
  detail: 'Theft lasts.',
  fix: 'Use an hour.',
});
export const REMOVED = claim({
  line: 2,
  quote: '-\trequireSession(db);',
  title: 'The guard is gone',
  detail: 'Anyone calls.',
});

export const frozen = async (repo) => ({ repo, ...(await freezeRepo(repo, {}, { kind: 'base', ref: 'main' })) });
export const pullRequest = () =>
  createRepo({ [PATH]: BEFORE })
    .branch('work')
    .commit({ [PATH]: AFTER });

export async function review(change, claims, script) {
  const started = { type: 'started', run: realWorld.token(), at: Date.now(), ...(await startOf(change)) };
  const run = new Run([started], realWorld);
  play(run, change, { gemini: claims, codex: [], ...script });
  return run.state;
}

export async function serve(start, repo, options) {
  const mock = await start(repo, options);
  setEnv(mock.env);
  return mock;
}

export function setEnv(env) {
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** The plan goes through JSON, as it is plain data. */
export const postRun = async (state, { folders }, flags) =>
  sendPost(JSON.parse(JSON.stringify(await planPost(state, { folders, ...flags }))));
export const writes = (mock) => mock.requests.filter((route) => !/^GET |graphql$/.test(route));
