import { count, oneLine } from '../../common/text.ts';
import type { Decision, Outcome } from '../../engine/decision.ts';
import type { RunState } from '../../engine/state.ts';
import { isGrave } from '../../findings/blocking.ts';
import { counts } from '../../findings/finding.ts';
import { type Hearing, hear } from './cases.ts';
import { type Case, labelOf } from './ledger.ts';
import { missingFrom } from './proof.ts';
import { explain } from './reasons.ts';
import type { RailCheck } from './terms.ts';
import { advisoryOf, disabledBecause, isRailCheck, type RailTerms } from './terms.ts';

type Verdict = Pick<Decision, 'outcome' | 'reasons'>;

export function decideRail(state: RunState): Decision {
  if (!isRailCheck(state)) {
    const reasons = [`WARNING: nothing was checked, because COUNCIL_RAIL_DISABLE is set: ${disabledBecause(state)}`];
    const facts = { verdict: 'UNREVIEWED', tier: null, archetype: null, case: null, disabled: true, complete: false };
    return { outcome: 'pass', reasons, card: null, facts };
  }
  const terms = state.rules.workflow;
  const hearing = hear(state);
  const seats = unheard(state, terms) ?? { outcome: outcomeOf(state, hearing), reasons: explain(state, hearing) };
  const hits = state.findings.filter((finding) => finding.floor && counts(finding) && isGrave(finding));
  const floor = `The floor checks block, with ${count(hits.length, 'hit')} (${hits.map(({ id }) => id).join(', ')})`;
  const verdict: Verdict = hits.length > 0 ? { outcome: 'fail', reasons: [floor, ...seats.reasons] } : seats;
  const guarded = hearing.proven.filter(({ blocks }) => blocks).map(({ finding }) => finding.id);
  const vetoed = (hearing.primary?.grounds ?? []).filter(({ lifted }) => !lifted).map(({ finding }) => finding.id);
  return {
    ...verdict,
    card: null,
    facts: {
      ...(verdict.outcome === 'pass' && reservationOf(state, hearing)),
      ...factsOf(state, hearing),
      complete: seats.outcome !== 'inconclusive' && !hearing.primary?.out && !hearing.peer?.out,
      needs_adr: guarded,
    },
    blocking: [...new Set([...hits.map(({ id }) => id), ...vetoed, ...guarded])],
    needsAdr: { findings: guarded, outcome: hearing.case === 'B' && guarded.length > 0 },
  };
}

/** A case takes two reviewers. */
export function shownCase({ primary, peer, case: found }: Hearing): Case | null {
  return primary && peer ? found : null;
}

/** The verdict on a change that no seat was asked about. */
function unheard({ subject, shards, participants }: RailCheck, { tier, because }: RailTerms): Verdict | null {
  if (participants.length > 0) return null;
  const verdict = (outcome: Outcome, reason: string): Verdict => ({ outcome, reasons: [reason] });
  if (subject.files.length === 0) {
    const remedy = 'Name a change with --staged, --base or --commit';
    return verdict('inconclusive', `Nothing to review in ${oneLine(subject.description)}. ${remedy}`);
  }
  if (shards.length > 0) return verdict('inconclusive', 'No seat is available, so only the floor checks ran');
  const why = tier === 'L0' ? `with ${because} it needs no reviewer` : 'it has no text to review';
  return verdict('pass', `No seat read this change: ${why}`);
}

function outcomeOf({ rules }: RailCheck, { case: found, proven }: Hearing): Outcome {
  if (found === 'C' || found === 'D' || proven.some(({ blocks }) => blocks)) return 'fail';
  return found === 'F' && rules.ci ? 'inconclusive' : 'pass';
}

/** An outage lets a change through, but must not be read as a review that passed it. */
function reservationOf({ turns }: RailCheck, hearing: Hearing): { verdict: string } | null {
  if (hearing.case !== 'F') return null;
  return { verdict: turns.some(({ answer }) => answer) ? 'INCOMPLETE' : 'UNREVIEWED' };
}

function factsOf(state: RailCheck, hearing: Hearing): Decision['facts'] {
  const terms = state.rules.workflow;
  const { primary, peer, proven, overlap } = hearing;
  const unproven = hearing.case === "B'" ? (peer?.grounds ?? []).filter(({ lifted }) => !lifted) : [];
  return {
    tier: terms.tier,
    archetype: terms.archetype,
    case: shownCase(hearing),
    rail: {
      escalate: hearing.case === 'D',
      tier_because: terms.because,
      primary: primary?.participant.id ?? null,
      peer: peer?.participant.id ?? null,
      out: [primary, peer].flatMap((stance) => (stance?.out ? stance.participant.id : [])),
      overlap,
      advisory: advisoryOf(state),
      matrix: terms.roles,
      proven: proven.map(({ finding, rubric, blocks, until, history }) => ({
        finding: finding.id,
        rubric,
        blocks,
        label: labelOf(history),
        until,
      })),
      unproven: unproven.map(({ finding, source }) => ({ finding: finding.id, missing: missingFrom(source, terms) })),
    },
  };
}
