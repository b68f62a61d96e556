import { onTestFinished } from 'vitest';
import { findFolders } from '../../../src/config/folders.ts';
import { openContext } from '../../../src/engine/context.ts';
import { listPair } from '../../../src/workflows/pair/queries.ts';
import { drivePair } from '../../../src/workflows/pair/session.ts';
import { startPair } from '../../../src/workflows/pair/start.ts';
import { fakeSeatRegistry } from '../../support/council.ts';
import { createRepo, writeFiles } from '../../support/repo.ts';

export const TASK = 'Add a sum function.\n1. Export sum\n2. Handle an empty list';
export const FLAWED = 'export const sum = (list) => list.reduce((a, b) => a + b);\n';
export const SOUND = 'export const sum = (list) => list.reduce((a, b) => a + b, 0);\n';

const holds = (check) => ({ check, evidence: 'Read in sum.js.', result: 'holds' });

export const PASS = {
  summary: 'It is sound.',
  verdict: 'PASS',
  checks: ['An empty list', 'One item', 'Negative numbers'].map(holds),
  recomputed: { what: 'sum([1, 2])', how: '0 + 1 + 2', value: '3', agrees: true },
};

export const BLOCK = {
  ...PASS,
  summary: 'An empty list throws.',
  verdict: 'BLOCK',
  findings: [{ path: 'sum.js', line: 1, quote: FLAWED.trim(), title: 'reduce has no first value', severity: 'high' }],
};

/** An ack for each message and order that a prompt asks about. */
export function acksFor(prompt, status = 'considered') {
  const latest = prompt.split('=== The message to answer ===').at(-1);
  const ids = [...latest.matchAll(/^(?:- )?(M\d+)(?:: \w+ from | \(ack it\))/gm)].map(([, id]) => id);
  return ids.map((message) => ({ message, status, reason: 'As read.' }));
}

/** A seat's step that writes `files` and acks its messages. */
export const says =
  (answer, files = {}) =>
  ({ prompt }, { folder }) => {
    writeFiles(folder, files);
    return { summary: 'I wrote it.', acks: acksFor(prompt), ...answer };
  };

export const final = (files) => says({ verdict: 'FINAL' }, files);

/** A step that waits for `open`; `reached` resolves when the seat is asked. */
export function gate(step) {
  let open;
  let reach;
  const opened = new Promise((resolve) => (open = resolve));
  const reached = new Promise((resolve) => (reach = resolve));
  const play = async (...turn) => {
    reach();
    await opened;
    return step(...turn);
  };
  return { play, open, reached };
}

/** A stored pair in a real repository, with Claude playing `impl` and Codex `review`. */
export async function seatPair({ impl = final({ 'sum.js': SOUND }), review = says(PASS), ...more } = {}) {
  const { repo = createRepo(), flags, wanted, maxRounds } = more;
  const seatRegistry = fakeSeatRegistry({ claude: { implement: impl, review }, codex: { implement: impl, review } });
  const context = await openContext({ folders: await findFolders(repo.root), seatRegistry, flags });
  const id = await startPair(context, { task: TASK, maxRounds, ...wanted });
  const drive = async (run = id) => {
    const session = drivePair(context, run);
    onTestFinished(() => session.close());
    return session;
  };
  const list = (run = id) => listPair(context, run);
  const finish = async (run = id) => {
    await (await drive(run)).settled();
    return list(run);
  };
  const prompts = (stage) => seatRegistry.calls.filter((call) => call.stage === stage).map(({ prompt }) => prompt);
  return { repo, seatRegistry, context, id, drive, list, finish, prompts };
}

export const states = ({ seats }) => seats.map(({ state }) => state);
