// A run whose events the test itself emits, for frames that need an exact moment. Evidence and scores are the real rules'.

import { Run } from '../../src/engine/run.ts';
import { createChecker } from '../../src/findings/evidence/checker.ts';
import { addClaims } from '../../src/findings/merge.ts';
import { decideCouncil } from '../../src/workflows/council/gate.ts';

const PATH = 'src/users.ts';
const DIMENSIONS = ['security', 'performance', 'maintainability', 'correctness', 'style'];
const LABELS = ['Gemini', 'Codex', 'Local', 'Kimi'];
const GATE = { critical_max: 0, high_max: 3, min_score: 70, on_fail: 'block', on_inconclusive: 'block' };
const PRESET = {
  name: 'code-review',
  gate: true,
  verdicts: [],
  dimensions: DIMENSIONS.map((id) => ({ id, weight: 20 })),
};

export function stagedRun({ members = 2, findings = 3, shards = 1, kind = 'council', preset = {} } = {}) {
  const lines = Array.from(
    { length: findings + 3 },
    (_, n) => `const user${n} = await db.query('SELECT ' + id${n}); // 利用者`,
  );
  const hunks = [{ oldStart: 0, newStart: 1, heading: '', lines: lines.map((line) => `+${line}`) }];
  const file = { path: PATH, oldPath: null, status: 'added', added: lines.length, removed: 0, hunks, skipped: null };
  const subject = {
    kind: 'change',
    description: 'login → main',
    id: 's',
    snapshot: null,
    files: [file],
    notes: [],
    hits: [],
  };
  const isCouncil = kind === 'council';
  const rules = {
    preset: isCouncil ? { ...PRESET, ...preset } : null,
    route: null,
    gate: GATE,
    quorum: 1,
    doneWhen: [],
  };
  const start = { kind, request: 'Review this change', subject, rules, lineage: null, parent: null, scripted: false };
  const started = {
    type: 'started',
    run: 'run-1',
    at: Date.now(),
    shards: Array(shards).fill({ parts: [] }),
    ...start,
  };
  const run = new Run([started], { now: Date.now });

  const seat = (label, role) => {
    const id = label.toLowerCase();
    return {
      id,
      label,
      seat: id,
      vendor: id,
      model: null,
      role,
      persona: { title: 'architecture and the user experience' },
      weight: 1,
      replacedBy: null,
    };
  };
  const seated = LABELS.slice(0, members).map((label) => seat(label, 'member'));
  run.emit({ type: 'seated', participants: isCouncil ? [...seated, seat('Claude', 'chairman')] : seated });
  run.emit({ type: 'stage-started', stage: { name: 'opinion', round: 0 } });
  const turn = (participant, shard = 0) => ({ participant, stage: 'opinion', round: 0, shard, attempt: 1 });
  for (const { id } of seated) run.emit({ type: 'turn-started', turn: turn(id), prompt: '' });

  const claims = lines.slice(0, findings).map((quote, n) => ({
    path: PATH,
    line: n + 1,
    quote,
    title: `Query ${n + 1} takes its id unescaped`,
    detail: 'The `id` comes from the route, and reaches the query as text. 入力は検証されていません。',
    dimension: 'security',
    severity: n === 0 ? 'critical' : 'medium',
    fix: 'Bind it as a parameter.',
    rubric_id: null,
  }));
  const answer = (participant, raised = []) => {
    const scores = DIMENSIONS.map((dimension) => ({
      dimension,
      reason: 'As read.',
      score: dimension === 'security' ? 40 : 85,
    }));
    const said = { summary: `I am ${participant}, and I read the change.`, findings: raised, responses: [], scores };
    run.emit({
      type: 'turn-answered',
      turn: turn(participant),
      answer: said,
      raw: '',
      usage: null,
      model: null,
      payer: null,
    });
  };
  return {
    run,
    session: {
      run,
      context: { folders: { cwd: import.meta.dirname }, project: { config: { mouse: true } } },
      refusal: ({ type }) => (type === 'prove' ? 'Nothing runs here.' : null),
    },
    turn,
    answer,
    progress: (participant, progress) => run.emit({ type: 'progress', turn: turn(participant), progress }),
    finish(decision) {
      for (const { id } of seated) answer(id, id === 'gemini' ? claims : []);
      const checker = createChecker(subject, { read: () => lines.join('\n'), paths: () => [PATH] });
      run.emit({
        type: 'stage-ended',
        findings: addClaims([], [{ seat: 'gemini', round: 0, shard: 0, claims }], checker),
      });
      run.emit({ type: 'decided', decision: decision ?? decideCouncil(run.state) });
      run.emit({ type: 'ended', how: 'finished' });
    },
  };
}
