import type { Claim, Reply } from '../../findings/finding.ts';

export interface Score {
  dimension: string;
  reason: string;
  score: number;
}

export interface Recommendation {
  action: string;
  tradeoff: string | null;
  question: string | null;
}

/** The one shape in which every seat answers. A stage or workflow may add keys. */
export interface Answer {
  summary: string;
  findings: Claim[];
  responses: Reply[];
  scores: Score[];
  verdict: string | null;
  question: string | null;
  /** The chairman's. */
  recommendations?: Recommendation[];
}
