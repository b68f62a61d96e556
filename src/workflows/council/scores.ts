import { isAtLeast } from '../../common/severity.ts';
import type { PresetDimension } from '../../config/presets/preset.ts';
import type { DimensionScore, ScoreCard } from '../../engine/decision.ts';
import type { Lineage } from '../../engine/events.ts';
import { shardsWithoutQuorum } from '../../engine/queries.ts';
import type { RunState } from '../../engine/state.ts';
import { isOpen } from '../../findings/blocking.ts';
import type { Finding } from '../../findings/finding.ts';
import { stands } from '../../findings/finding.ts';
import { choicesOf } from './choices.ts';
import { capRuling, type DimensionRuling, hasGap, ruleDimension, type Vote } from './dimension.ts';
import { chairmanScore, votesOn } from './votes.ts';

interface JudgedDimension {
  dimension: PresetDimension;
  votes: Vote[];
  ruling: DimensionRuling;
}

const GRADES = [
  { label: 'A', min: 90 },
  { label: 'B', min: 80 },
  { label: 'C', min: 70 },
  { label: 'D', min: 60 },
  { label: 'F', min: 0 },
];

export function scoreRun(state: RunState): ScoreCard {
  const judged = judge(state);
  const exact = judged.map(
    ({ dimension: { id, weight }, votes, ruling }): DimensionScore => ({
      id,
      weight,
      ...capRuling(
        earlierRuling(state, id, ruling.score) ?? ruling,
        state.findings.filter((finding) => homeOf(finding, judged) === id),
      ),
      bySeat: bySeatOf(votes),
      setAside: votes.filter(({ setAside }) => setAside).map(({ seat }) => seat),
    }),
  );
  const total = rounded(weightedMean(exact));
  const grade = labelOf(total, GRADES);
  const choices = choicesOf(state);
  return {
    dimensions: exact.map((dimension) => ({ ...dimension, score: rounded(dimension.score) })),
    total,
    grade,
    verdict: labelOf(total, state.rules.preset?.verdicts ?? []) ?? grade,
    consensus: consensusOf(state, judged, choices?.split ?? false),
    ...(choices && { choices }),
  };
}

/** What a later review takes over: the scores before any cap, which must go with the finding that set it. */
export function scoresToCarry(state: RunState): NonNullable<Lineage['scores']> {
  const judged = judge(state);
  return judged.flatMap(({ dimension: { id }, ruling }) => {
    const { score } = earlierRuling(state, id, ruling.score) ?? ruling;
    const behind = state.findings.filter(
      (finding) => stands(finding) && !finding.floor && homeOf(finding, judged) === id,
    );
    return score === null ? [] : { dimension: id, score, findings: behind.map(({ fingerprint }) => fingerprint) };
  });
}

/** The dimensions that wait for the chairman's score: a gap that no finding settles, or every score set aside. */
export function openGaps(state: RunState): { dimension: string; bySeat: Record<string, number> }[] {
  return judge(state)
    .filter(({ ruling }) => ruling.rule === 'unresolved' || ruling.rule === 'lowest')
    .map(({ dimension, votes }) => ({ dimension: dimension.id, bySeat: bySeatOf(votes) }));
}

function judge(state: RunState): JudgedDimension[] {
  return (state.rules.preset?.dimensions ?? []).map((dimension) => {
    const votes = votesOn(state, dimension.id);
    return { dimension, votes, ruling: ruleDimension(votes, chairmanScore(state, dimension.id)) };
  });
}

/** The dimension that a finding caps. One that names none of the preset's caps the heaviest, so that no blocker is without effect. */
function homeOf(finding: Finding, judged: JudgedDimension[]): string | undefined {
  const dimensions = judged.map(({ dimension }) => dimension).sort((a, b) => b.weight - a.weight);
  return (dimensions.find(({ id }) => id === finding.dimension) ?? dimensions[0])?.id;
}

/**
 * A re-review reads only part of the change, so its scores cannot lift what the rest of it earned. That ends once a
 * finding has gone that is as grave as any left in the dimension: the earlier score was given with that one in view.
 */
function earlierRuling({ lineage, findings }: RunState, dimension: string, now: number | null): DimensionRuling | null {
  const scores = lineage?.scores ?? [];
  const earlier = scores.find((score) => score.dimension === dimension);
  if (!earlier || (now !== null && now <= earlier.score)) return null;
  const left = findings.filter((finding) => stands(finding) && earlier.findings.includes(finding.fingerprint));
  if (earlier.findings.length > 0 ? left.length === 0 : !lineage?.carriedFiles?.length) return null;
  const liftsIt = (finding: Finding): boolean =>
    !isOpen(finding) &&
    scores.some((score) => score.findings.includes(finding.fingerprint)) &&
    left.every(({ severity }) => isAtLeast(finding.severity, severity));
  if (now !== null && findings.some(liftsIt)) return null;
  const why = left[0] ? `${left[0].id} still counts` : 'some files were not read again';
  return { score: earlier.score, rule: 'earlier', basis: `the previous review's score, because ${why}` };
}

function consensusOf(state: RunState, judged: JudgedDimension[], isSplit: boolean): ScoreCard['consensus'] {
  if (judged.every(({ votes }) => votes.length < 2) || shardsWithoutQuorum(state).length > 0) return null;
  const disputed = state.findings.filter(({ status }) => status === 'disputed');
  const unresolved = judged.some(({ ruling }) => ruling.rule === 'unresolved');
  if (isSplit || unresolved || disputed.some(({ severity }) => isAtLeast(severity, 'high'))) return 'Divergent';
  return disputed.length > 0 || judged.some(({ votes }) => hasGap(votes)) ? 'Moderate' : 'Strong';
}

function weightedMean(dimensions: DimensionScore[]): number | null {
  const weights = dimensions.reduce((sum, { score, weight }) => sum + (score === null ? 0 : weight), 0);
  return weights > 0 ? dimensions.reduce((sum, { score, weight }) => sum + (score ?? 0) * weight, 0) / weights : null;
}

/** To one decimal, but never up to a whole number: 69.96 has not reached 70. */
function rounded(score: number | null): number | null {
  if (score === null) return null;
  const exact = score + 1e-9;
  return Math.min(Math.round(exact * 10), Math.floor(exact) * 10 + 9) / 10;
}

function labelOf(total: number | null, bands: { label: string; min: number }[]): string | null {
  return total === null ? null : ((bands.find(({ min }) => total >= min) ?? bands.at(-1))?.label ?? null);
}

function bySeatOf(votes: Vote[]): Record<string, number> {
  return Object.fromEntries(votes.map(({ seat, score }) => [seat, score]));
}
