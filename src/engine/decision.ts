import type { Adr } from '../findings/finding.ts';

export type Outcome = 'pass' | 'fail' | 'inconclusive';

export interface DimensionScore {
  id: string;
  weight: number;
  /** Null when the dimension is left out. */
  score: number | null;
  rule: 'mean' | 'weighted' | 'evidence' | 'chairman' | 'unresolved' | 'lowest' | 'earlier' | 'capped' | 'left_out';
  /** How it was decided, in words. */
  basis: string;
  /** Each member's blind score, those set aside included. */
  bySeat: Record<string, number>;
  /** The members whose scores were set aside. */
  setAside: string[];
}

/** What was chosen in answer to a question. */
export interface Choices {
  /** Null when the chairman gave no answer. */
  chairman: string | null;
  /** Each member that gave an opinion, with what it chose blind. */
  members: { seat: string; choice: string | null }[];
  split: boolean;
}

export interface ScoreCard {
  dimensions: DimensionScore[];
  total: number | null;
  grade: string | null;
  verdict: string | null;
  consensus: 'Strong' | 'Moderate' | 'Divergent' | null;
  choices?: Choices;
}

/** What a council without a gate leads with: the answer to its question, or else the verdict of its scores. */
export function leadingWord({ choices, verdict }: { choices?: Choices | null; verdict: string | null }): string | null {
  if (!choices) return verdict;
  const shared = choices.split ? null : choices.members.find(({ choice }) => choice !== null)?.choice;
  return choices.chairman ?? shared ?? 'Split';
}

/** What code computed. It is stored, so an old run never changes with new rules. */
export interface Decision {
  outcome: Outcome;
  /** The deciding reason first. */
  reasons: string[];
  /** Null for a workflow, which scores nothing. */
  card: ScoreCard | null;
  /** A workflow's own results, such as the rail's tier and case. They appear at the top level of its JSON. */
  facts: Record<string, unknown>;
  /** The findings that block, where a workflow does not decide that by severity alone. */
  blocking?: string[];
  /** The findings that only a written rebuttal sets aside, and whether the same goes for the outcome. */
  needsAdr?: { findings: string[]; outcome: boolean };
}

/** The user's outcome, which stands beside the computed one. */
export interface Override {
  outcome: 'pass' | 'fail';
  reason: string;
  by: string;
  adr?: Adr;
}

/** A workflow's own word for its result, which leads in place of the outcome. Only the outcome says PASS. */
export function ownVerdict(facts: Decision['facts'] = {}): string | null {
  return typeof facts.verdict === 'string' && facts.verdict !== 'PASS' ? facts.verdict : null;
}

/** The outcome to colour a workflow's verdict by: a pass under another name is one with a reservation. */
export function toneOfVerdict(outcome: Outcome): Outcome {
  return outcome === 'pass' ? 'inconclusive' : outcome;
}

/** The facts to list for a reader. The verdict leads, and the peer is shown with the seats. */
export function listedFacts(facts: Decision['facts'] = {}): [string, string | number][] {
  return Object.entries(facts).flatMap(([name, value]) =>
    (typeof value === 'string' || typeof value === 'number') && !/^(verdict$|peer_review_)/.test(name)
      ? [[name, value] as [string, string | number]]
      : [],
  );
}
