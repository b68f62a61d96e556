import { supporters } from '../../findings/finding.ts';
import type { Case } from './ledger.ts';
import { type Proven, provenBy } from './proof.ts';
import { isBlocking, type Stance, stanceOf } from './stance.ts';
import type { RailCheck } from './terms.ts';
import { holderOf } from './terms.ts';

const LOW_OVERLAP = 0.3;

/** What the reviewers came to. */
export interface Hearing {
  primary: Stance | null;
  peer: Stance | null;
  proven: Proven[];
  /** The Jaccard overlap of their merged findings; null when there are none. */
  overlap: number | null;
  /** With one reviewer, the case that the same answers would give beside a seat that passes. */
  case: Case;
}

export function hear(state: RailCheck): Hearing {
  const [primary = null, peer = null] = (['primary', 'peer'] as const)
    .map((role) => holderOf(state, role))
    .map((holder) => holder && stanceOf(state, holder));
  const raised = state.findings.filter(({ floor, status }) => !floor && status !== 'waived');
  const shared = raised.filter((finding) => supporters(finding).length > 1);
  const overlap = primary && peer && raised.length > 0 ? shared.length / raised.length : null;
  const heard = { primary, peer, overlap, proven: peer ? provenBy(state, peer, primary) : [] };
  return { ...heard, case: caseOf(heard) };
}

/** The first match wins. Blocks come before outages, so that no outage can lose one. */
function caseOf({ primary, peer, proven, overlap }: Omit<Hearing, 'case'>): Case {
  const peerBlocks = proven.length > 0 || (peer !== null && isBlocking(peer));
  if (primary && isBlocking(primary)) return peerBlocks ? 'D' : 'C';
  if (proven.some(({ blocks }) => blocks)) return 'B';
  if (primary?.out || peer?.out) return 'F';
  if (proven.length > 0) return 'B';
  if (peerBlocks) return "B'";
  return overlap !== null && overlap <= LOW_OVERLAP ? 'E' : 'A';
}
