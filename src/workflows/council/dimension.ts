import { isAtLeast } from '../../common/severity.ts';
import { listOf } from '../../common/text.ts';
import type { DimensionScore } from '../../engine/decision.ts';
import { counts, type Finding, stands } from '../../findings/finding.ts';

/** One member's part in a dimension. */
export interface Vote {
  seat: string;
  weight: number;
  /** Its lowest score that is not set aside or, when all are, its lowest. */
  score: number;
  setAside: boolean;
  /** What it raised in the dimension. */
  findings: Finding[];
}

export type DimensionRuling = Pick<DimensionScore, 'score' | 'rule' | 'basis'>;

const GAP = 15;
const CAPS = [
  ['critical', 35],
  ['high', 55],
] as const;

export function hasGap(votes: readonly Vote[]): boolean {
  const scores = votes.filter(({ setAside }) => !setAside).map(({ score }) => score);
  return Math.max(...scores) - Math.min(...scores) >= GAP;
}

export function ruleDimension(votes: readonly Vote[], chairman: number | null): DimensionRuling {
  if (votes.length === 0) return { score: null, rule: 'left_out', basis: 'no member scored it' };
  const standing = votes.filter(({ setAside }) => !setAside);
  if (standing.length === 0) return ruleWithoutVotes(votes, chairman);
  const ruling = hasGap(standing) ? ruleGap(standing, chairman) : ruleMean(standing);
  const aside = votes.filter(({ setAside }) => setAside);
  if (aside.length === 0) return ruling;
  return { ...ruling, basis: `${ruling.basis}; ${listed(aside)} set aside, because the findings for it do not count` };
}

/** Whatever the seats gave, a dimension cannot look sound beside a blocking finding of its own. */
export function capRuling(ruling: DimensionRuling, findings: readonly Finding[]): DimensionRuling {
  for (const [severity, cap] of CAPS) {
    const cause = findings.find((finding) => counts(finding) && finding.severity === severity);
    if (!cause || ruling.score === null || ruling.score <= cap) continue;
    return {
      score: cap,
      rule: 'capped',
      basis: `capped at ${cap}, because ${cause.id} is ${severity}; otherwise ${ruling.basis}`,
    };
  }
  return ruling;
}

function ruleWithoutVotes(votes: readonly Vote[], chairman: number | null): DimensionRuling {
  if (votes.some(({ findings }) => findings.some(({ status }) => status === 'waived'))) {
    return { score: null, rule: 'left_out', basis: 'left out, because its findings were dismissed' };
  }
  const why = "none of the members' findings here counts";
  if (chairman !== null) return { score: chairman, rule: 'chairman', basis: `the chairman's score, because ${why}` };
  const lowest = Math.min(...votes.map(({ score }) => score));
  return { score: lowest, rule: 'lowest', basis: `the lowest score, because ${why} and the chairman gave no score` };
}

function ruleMean(votes: readonly Vote[]): DimensionRuling {
  const weightOf = ({ weight, findings }: Vote): number => (findings.some(stands) ? weight : 1);
  const weights = votes.reduce((sum, vote) => sum + weightOf(vote), 0);
  const score = votes.reduce((sum, vote) => sum + vote.score * weightOf(vote), 0) / weights;
  if (votes.length === 1) return { score, rule: 'mean', basis: `the only score, ${listed(votes)}` };
  const heavier = votes.filter((vote) => weightOf(vote) !== 1).map((vote) => `${vote.seat} ×${vote.weight}`);
  if (heavier.length === 0) return { score, rule: 'mean', basis: `the mean of ${listed(votes)}` };
  return {
    score,
    rule: 'weighted',
    basis: `the mean of ${listed(votes)}, with ${listOf(heavier)} for raising a finding that counts`,
  };
}

function ruleGap(votes: readonly Vote[], chairman: number | null): DimensionRuling {
  const scores = votes.map(({ score }) => score);
  const [lowest, highest] = [Math.min(...scores), Math.max(...scores)];
  const all = listed(votes);
  const proof = votes
    .flatMap(({ score, findings }) => (score === lowest ? findings : []))
    .find((finding) => stands(finding) && isAtLeast(finding.severity, 'medium'));
  if (proof) return { score: lowest, rule: 'evidence', basis: `the lowest of ${all}, because ${proof.id} supports it` };
  if (chairman === null)
    return {
      score: lowest,
      rule: 'unresolved',
      basis: `the lowest of ${all}, because the chairman did not settle the gap`,
    };
  const score = Math.min(Math.max(chairman, lowest), highest);
  const why = score === chairman ? `because ${all} are far apart` : `limited to the range of ${all}`;
  return { score, rule: 'chairman', basis: `the chairman's ${chairman}, ${why}` };
}

function listed(votes: readonly Vote[]): string {
  return listOf(votes.map(({ seat, score }) => `${seat} ${score}`));
}
