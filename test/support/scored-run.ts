import { sample } from './findings.ts';

const DIMENSIONS = [
  { id: 'security', weight: 75 },
  { id: 'style', weight: 25 },
];

export function turn(participant, scores, fields) {
  const answer = { scores: Object.entries(scores).map(([dimension, score]) => ({ dimension, score })) };
  return { participant, stage: 'opinion', round: 0, shard: 0, status: 'answered', answer, failure: null, ...fields };
}

/** The state of a council of `a` and `b` (a ×2 role), from their security scores. Both give style 80. */
export function stateOf(scores, { findings = [], chairman, turns = [], rules, gate, ...fields } = {}) {
  const opinions = scores.map((security, index) => turn('ab'[index], { security, style: 80 }));
  const synthesis =
    chairman === undefined ? [] : [turn('chair', { security: chairman }, { stage: 'synthesis', round: 1 })];
  return {
    subject: sample().subject,
    shards: [{}],
    lineage: null,
    checks: [],
    findings,
    participants: [
      { id: 'a', role: 'member', weight: 1, replacedBy: null },
      { id: 'b', role: 'member', weight: 2, replacedBy: null },
      { id: 'chair', role: 'chairman', weight: 1, replacedBy: null },
    ],
    turns: [...opinions, ...synthesis, ...turns],
    rules: {
      preset: { dimensions: DIMENSIONS, verdicts: [] },
      gate: { critical_max: 0, high_max: 1, min_score: 70, ...gate },
      quorum: 2,
      doneWhen: [],
      ...rules,
    },
    ...fields,
  };
}
