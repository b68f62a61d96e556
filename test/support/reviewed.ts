// A stored review of a real change, with the seats' answers given as data. Evidence, scores and gate are the real rules'.
import { realWorld } from '../../src/common/world.ts';
import { Run } from '../../src/engine/run.ts';
import { startRun } from '../../src/engine/store/store.ts';
import { createChecker } from '../../src/findings/evidence/checker.ts';
import { addClaims } from '../../src/findings/merge.ts';
import { addReplies } from '../../src/findings/responses.ts';
import { floorChecksOf } from '../../src/subject/floor/checks.ts';
import { shardSubject } from '../../src/subject/shards/split.ts';
import { decideCouncil } from '../../src/workflows/council/gate.ts';
import { freezeRepo } from './frozen.ts';
import { createRepo } from './repo.ts';
import { opinion } from './seats.ts';

const SOURCE = `export function findUser(db, id) {
  const row = db.query('SELECT * FROM users WHERE id = ' + id);
  return row ?? null;
}

export function issueToken(user) {
  return sign({ sub: user.id }, { expiresIn: Infinity });
}
`;

const claim = (fields) => ({ path: 'src/users.js', dimension: 'security', fix: null, rubric_id: null, ...fields });

export const INJECTION = claim({
  line: 2,
  quote: "const row = db.query('SELECT * FROM users WHERE id = ' + id);",
  severity: 'critical',
  title: 'SQL injection in the user lookup',
  detail: 'The `id` comes from the route and is joined into the query, so `1 OR 1=1` returns every user.',
  fix: 'Bind it as a parameter.',
});
export const EXPIRY = claim({
  line: 7,
  quote: 'return sign({ sub: user.id }, { expiresIn: Infinity });',
  severity: 'medium',
  dimension: 'correctness',
  title: 'Tokens never expire',
  detail: 'A stolen token stays valid for good.',
});
const INVENTED = claim({
  line: 4,
  quote: 'cache.set(user.id, user)',
  severity: 'low',
  dimension: 'performance',
  title: 'The cache grows without bound',
  detail: 'Nothing evicts an entry.',
});

/** A repository with an uncommitted change, frozen. */
export async function changedRepo(files = {}) {
  const repo = createRepo().write({ 'src/users.js': SOURCE, 'package-lock.json': '{}\n', ...files });
  return { repo, ...(await freezeRepo(repo)) };
}

export async function startOf({ project, subject }, { preset = 'code-review', rules, ...start } = {}) {
  return {
    kind: 'council',
    request: 'Review this change',
    subject,
    shards: shardSubject(subject.files, 100_000),
    rules: {
      preset: await project.preset(preset),
      route: { preset, because: 'the words "this change"' },
      gate: project.config.quality_gate,
      quorum: 2,
      extraRounds: 2,
      ci: false,
      acceptNewWaivers: false,
      lang: null,
      guidelines: [],
      setup: null,
      doneWhen: [],
      ...rules,
    },
    lineage: null,
    parent: null,
    scripted: false,
    ...start,
  };
}

/** A run that has just started, and is not stored. */
export async function begun(change, start) {
  return new Run([{ type: 'started', run: 'abc', at: Date.now(), ...(await startOf(change, start)) }], realWorld);
}

/** Starts a run, plays it to its end and closes it, unless `open`. */
export async function reviewed(change, { start, open, ...script } = {}) {
  const stored = startRun(await startOf(change, start), { folders: change.folders, world: realWorld });
  play(stored.run, change, script);
  if (!open) await stored.close();
  return stored;
}

/** A member's entry is its claims, or a failure. `replies` are by seat, and `synthesis` is the chairman's answer. */
export function play(run, { repo, subject }, script = {}) {
  const { gemini = [INJECTION, INVENTED], codex = [INJECTION, EXPIRY], replies = {}, synthesis } = script;
  const { dimensions } = run.state.rules.preset;
  const checker = createChecker(subject, { read: repo.read, paths: () => subject.files.map(({ path }) => path) });
  const speak = (participant, stage, round, said) => {
    const turn = { participant, stage, round, shard: 0, attempt: 1 };
    const usage = { input: 3000, cached: 0, output: 500, cost: 0.02 };
    const facts = { turn, raw: JSON.stringify(said), usage, model: `${participant}-1`, payer: `${participant} login` };
    run.emit({ type: 'turn-started', turn, prompt: 'THE PROMPT' });
    run.emit({ type: 'progress', turn, progress: { type: 'text', text: 'A DELTA' } });
    run.emit(
      said.kind ? { type: 'turn-failed', failure: said, ...facts } : { type: 'turn-answered', answer: said, ...facts },
    );
  };

  run.emit({
    type: 'seated',
    participants: [seat('Gemini', 'member'), seat('Codex', 'member'), seat('Claude', 'chairman')],
  });
  run.emit({ type: 'checked', checks: floorChecksOf(subject, []), findings: [] });
  run.emit({ type: 'stage-started', stage: { name: 'opinion', round: 0 } });
  const raised = [];
  for (const [name, claims] of Object.entries({ gemini, codex })) {
    const scores = { security: claims.length > 0 ? 40 : 90 };
    speak(
      name,
      'opinion',
      0,
      claims.kind
        ? claims
        : opinion(
            claims,
            scores,
            dimensions.map(({ id }) => id),
          ),
    );
    if (!claims.kind) raised.push({ seat: name, round: 0, shard: 0, claims });
  }
  let findings = addClaims([], raised, checker);
  for (const [name, given] of Object.entries(replies)) {
    const full = given.map((reply) => ({ path: null, line: null, quote: null, severity: null, ...reply }));
    findings = addReplies(findings, { seat: name, byChairman: name === 'claude', round: 1, replies: full }, checker);
  }
  run.emit({ type: 'stage-ended', findings });
  if (synthesis) {
    run.emit({ type: 'stage-started', stage: { name: 'synthesis', round: 1 } });
    speak('claude', 'synthesis', 1, { findings: [], responses: [], scores: [], ...synthesis });
    run.emit({ type: 'stage-ended', findings: [] });
  }
  run.emit({ type: 'decided', decision: decideCouncil(run.state) });
  run.emit({ type: 'ended', how: 'finished' });
}

function seat(label, role) {
  const id = label.toLowerCase();
  const persona = { title: id === 'codex' ? 'technical' : 'architecture', brief: '' };
  const weight = id === 'codex' ? 2 : 1;
  return {
    id,
    label,
    seat: id,
    vendor: id,
    model: null,
    role,
    persona,
    weight,
    named: false,
    searches: id === 'gemini',
    replacedBy: null,
  };
}
