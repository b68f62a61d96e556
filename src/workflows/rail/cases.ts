import { supporters } from '../../findings/finding.ts';
import type { Case } from './records.ts';
import { isBlocking, type Reviewer, reviewerOf } from './reviewer.ts';
import { type Substantiated, substantiatedBy } from './substantiated.ts';
import type { RailCheck } from './terms.ts';
import { holderOf } from './terms.ts';

const LOW_OVERLAP = 0.3;

/** What the reviewers came to. */
export interface CaseAnalysis {
  primary: Reviewer | null;
  peer: Reviewer | null;
  substantiated: Substantiated[];
  /** The Jaccard overlap of their merged findings; null when there are none. */
  overlap: number | null;
  /** With one reviewer, the case that the same answers would give beside a seat that passes. */
  case: Case;
}

export function analyseCase(state: RailCheck): CaseAnalysis {
  const [primary = null, peer = null] = (['primary', 'peer'] as const)
    .map((role) => holderOf(state, role))
    .map((holder) => holder && reviewerOf(state, holder));
  const raised = state.findings.filter(({ floor, raisedBy, status }) => !floor && !raisedBy && status !== 'waived');
  const shared = raised.filter((finding) => supporters(finding).length > 1);
  const overlap = primary && peer && raised.length > 0 ? shared.length / raised.length : null;
  const answered = { primary, peer, overlap, substantiated: peer ? substantiatedBy(state, peer, primary) : [] };
  return { ...answered, case: caseOf(answered) };
}

/** The first match wins. Blocks come before outages, so that no outage can lose one. */
function caseOf({ primary, peer, substantiated, overlap }: Omit<CaseAnalysis, 'case'>): Case {
  const peerBlocks = substantiated.length > 0 || (peer !== null && isBlocking(peer));
  if (primary && isBlocking(primary)) return peerBlocks ? 'D' : 'C';
  if (substantiated.some(({ blocks }) => blocks)) return 'B';
  if (primary?.out || peer?.out) return 'F';
  if (substantiated.length > 0) return 'B';
  if (peerBlocks) return "B'";
  return overlap !== null && overlap <= LOW_OVERLAP ? 'E' : 'A';
}
