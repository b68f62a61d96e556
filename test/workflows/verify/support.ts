import { findFolders } from '../../../src/config/folders.ts';
import { parseSeatRef } from '../../../src/config/values.ts';
import { runReview } from '../../../src/engine/review/runner.ts';
import { Lifetime } from '../../../src/process/lifetime.ts';
import { resultOf } from '../../../src/report/result/result.ts';
import { planGate } from '../../../src/workflows/gate.ts';
import { VERIFY } from '../../../src/workflows/verify/kind.ts';
import { fakeSeatRegistry } from '../../support/council.ts';
import { tempFolder, writeFiles } from '../../support/repo.ts';

export const PLAN = '# Move the orders\n\nDrop the old table first.\n\n## Rollback\n\nRestore last night’s backup.\n';

export const SEARCHES = [
  { claim: 'The plan can be undone', pattern: '## Rollback', path: 'plan.md', result: 'found' },
  { claim: 'Nothing is left open', pattern: 'TODO', path: null, result: 'not_found' },
];

export const answer = (findings = [], more = {}) => ({
  summary: 'I attacked it.',
  findings,
  searches: SEARCHES,
  ...more,
});

export const concern = (more = {}) => ({
  path: 'plan.md',
  line: 3,
  quote: 'Drop the old table first.',
  title: 'Orders are lost before they are copied',
  detail: 'The table goes before anything has read it.',
  dimension: 'correctness',
  severity: 'high',
  ...more,
});

/** A folder outside any repository, where a review starts no process. */
export function planFolder(files = {}) {
  const folder = tempFolder();
  writeFiles(folder, { 'plan.md': PLAN, ...files });
  return folder;
}

/** A whole verification on in-process seats. Claude has Opus and Sonnet, and wrote the plan unless `author` says otherwise. */
export async function verify(
  scripts,
  { folder = planFolder(), selection, detected, author = 'claude:opus', peer, ...options } = {},
) {
  const claude = { traits: { models: ['opus', 'sonnet'] }, ...scripts.claude };
  const seatRegistry = fakeSeatRegistry({ ...scripts, claude }, detected);
  const folders = {
    ...(await findFolders(folder)),
    settingsFolder: `${folder}/.git`,
    stateFolder: `${folder}/.git/state`,
  };
  const seats = { author: author && parseSeatRef(author), peer: peer && parseSeatRef(peer) };
  const request = {
    folders,
    seatRegistry,
    selection: selection ?? { kind: 'files', paths: ['plan.md'] },
    ci: options.ci,
    request: options.intent,
  };
  const within = new Lifetime();
  const run = await planGate(VERIFY, { ...seats, ...options }, { ...request, within })
    .then(({ plan, context }) => runReview(plan, context))
    .finally(() => within.end());
  return { result: resultOf(run.state), seatRegistry, folders, state: run.state };
}
