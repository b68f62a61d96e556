import { onTestFinished } from 'vitest';
import { findPlace } from '../../src/config/place.ts';
import { openChamber } from '../../src/council/chamber.ts';
import { failure } from '../../src/seats/failure.ts';
import { createRepo } from './repo.ts';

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

/**
 * In-process seats, far quicker than `scriptedSeats`. A script maps a stage (or `default`) to a step or a list of steps, whose
 * last one repeats; `traits` changes the seat's traits. A step is an answer, raw text, `{ $fail: kind }`, `{ $hang: true }`,
 * or a function of the turn's request that gives one of those. `calls` lists `{ seat, conversation, stage, prompt, options }`.
 */
export function fakeBench(scripts, detected = Object.keys(scripts)) {
  const calls = [];
  let conversations = 0;
  const seats = Object.entries(scripts).map(([name, script]) => ({
    name,
    label: name[0].toUpperCase() + name.slice(1),
    vendor: name,
    model: null,
    models: [],
    remembers: true,
    readsFiles: true,
    searches: true,
    builds: true,
    contextTokens: 200_000,
    ...script.traits,
    warm() {},
    close: async () => {},
    open(options) {
      const conversation = conversations++;
      const ask = async (request) => {
        const { stage, prompt } = request;
        const earlier = calls.filter((call) => call.seat === name && call.stage === stage).length;
        calls.push({ seat: name, conversation, stage, prompt, options });
        const steps = [scripts[name][stage] ?? scripts[name].default ?? { summary: 'Nothing to add.' }].flat();
        const step = steps[Math.min(earlier, steps.length - 1)];
        return play(typeof step === 'function' ? await step(request, options) : step, request, options);
      };
      return { ask, close: async () => {} };
    },
  }));
  return {
    calls,
    callsTo: (name, stage) => calls.filter((call) => call.seat === name && (!stage || call.stage === stage)),
    seat: (name) => seats.find((seat) => seat.name === name),
    detect: async () => detected,
    close: async () => {},
  };
}

function play(step, { onProgress }, { model }) {
  if (step.$hang) return new Promise(() => {});
  if (step.$fail) return { type: 'failure', failure: failure(step.$fail, 'as scripted') };
  const text = typeof step === 'string' ? step : JSON.stringify(step);
  onProgress({ type: 'text', text });
  return { type: 'answer', text, model: model ?? undefined, usage: { input: 100, cached: 0, output: 20, cost: null } };
}

/** The real chamber on a real repository, with `fakeBench` seats. Name them gemini, codex and claude to get the default council. */
export async function testChamber(scripts, { repo = changedRepo(), detected, ...options } = {}) {
  const bench = fakeBench(scripts, detected);
  const chamber = await openChamber({ place: await findPlace(repo.root), bench, ...options });
  onTestFinished(() => chamber.close());
  return { chamber, bench, repo };
}

/** Holds a whole council and gives its final state too. */
export async function holdCouncil(scripts, { request = 'Review this change.', preset = null, ...options } = {}) {
  const held = await testChamber(scripts, options);
  const session = await held.chamber.convene(request, preset);
  await session.settled();
  return { ...held, session, state: session.run.state };
}
