import type { Claim, Reply } from '../../findings/finding.ts';

interface Score {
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
  /** The answer to a question, in a few words. */
  choice?: string | null;
  /** The chairman's word that the members' choices are one answer in different words. */
  same_choice?: boolean | null;
  /** The chairman's. */
  recommendations?: Recommendation[];
}

/** The verdict of a reviewer that has only these two words. */
export function passOrBlock({ verdict }: Answer): 'PASS' | 'BLOCK' | null {
  const word = verdict?.trim().toUpperCase();
  return word === 'PASS' || word === 'BLOCK' ? word : null;
}
