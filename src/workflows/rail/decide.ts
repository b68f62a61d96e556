import { count, oneLine } from '../../common/text.ts';
import type { Decision, Outcome } from '../../engine/decision.ts';
import type { RunState } from '../../engine/state.ts';
import { isGrave } from '../../findings/blocking.ts';
import { counts, isOnUsersWord } from '../../findings/finding.ts';
import { analyseCase, type CaseAnalysis } from './cases.ts';
import { unresolvedCriticals } from './criticals.ts';
import { explain, explainEarlier, waysRound } from './reasons.ts';
import { type Case, labelOf } from './records.ts';
import { missingFrom } from './substantiated.ts';
import type { RailCheck } from './terms.ts';
import { advisoryOf, disabledBecause, isRailCheck, type RailTerms } from './terms.ts';

type RailVerdict = Pick<Decision, 'outcome' | 'reasons'>;

export function decideRail(state: RunState): Decision {
  if (!isRailCheck(state)) {
    const reasons = [`WARNING: nothing was checked, because COUNCIL_RAIL_DISABLE is set: ${disabledBecause(state)}`];
    const facts = { verdict: 'UNREVIEWED', tier: null, archetype: null, case: null, disabled: true, complete: false };
    return { outcome: 'pass', reasons, card: null, facts };
  }
  const terms = state.rules.workflow;
  const analysis = analyseCase(state);
  const seats = withoutSeats(state, terms) ?? {
    outcome: outcomeOf(state, analysis),
    reasons: explain(state, analysis),
  };
  const hits = state.findings.filter((finding) => finding.floor && counts(finding) && isGrave(finding));
  const floor = `The floor checks block, with ${count(hits.length, 'hit')} (${hits.map(({ id }) => id).join(', ')})`;
  const earlier = unresolvedCriticals(state, analysis);
  const own = state.findings.filter((finding) => isOnUsersWord(finding) && counts(finding) && isGrave(finding));
  const words = own.map(({ id }) => `${id} blocks on your word`);
  const beyondCase = [...(hits.length > 0 ? [floor] : []), ...words, ...earlier.map(explainEarlier)];
  const verdict: RailVerdict =
    beyondCase.length > 0 ? { outcome: 'fail', reasons: [...beyondCase, ...seats.reasons] } : seats;
  const guarded = analysis.substantiated.filter(({ blocks }) => blocks).map(({ finding }) => finding.id);
  const vetoed = (analysis.primary?.objections ?? []).filter(({ lifted }) => !lifted).map(({ finding }) => finding.id);
  return {
    outcome: verdict.outcome,
    reasons: [...verdict.reasons, ...(verdict.outcome === 'fail' ? waysRound(state.id, analysis, earlier) : [])],
    card: null,
    facts: {
      ...(verdict.outcome === 'pass' && reservationOf(state, analysis)),
      ...factsOf(state, analysis),
      complete: seats.outcome !== 'inconclusive' && !analysis.primary?.out && !analysis.peer?.out,
      needs_adr: guarded,
    },
    blocking: [...new Set([...[...hits, ...own].map(({ id }) => id), ...vetoed, ...guarded])],
    needsAdr: { findings: guarded, outcome: (analysis.case === 'B' && guarded.length > 0) || earlier.length > 0 },
  };
}

/** A case takes two reviewers. */
export function shownCase({ primary, peer, case: found }: CaseAnalysis): Case | null {
  return primary && peer ? found : null;
}

/** The verdict on a change that no seat was asked about. */
function withoutSeats({ subject, shards, participants }: RailCheck, { tier, because }: RailTerms): RailVerdict | null {
  if (participants.length > 0) return null;
  const verdict = (outcome: Outcome, reason: string): RailVerdict => ({ outcome, reasons: [reason] });
  if (subject.files.length === 0) {
    const remedy = 'Name a change with --staged, --base or --commit';
    return verdict('inconclusive', `Nothing to review in ${oneLine(subject.description)}. ${remedy}`);
  }
  if (shards.length > 0) return verdict('inconclusive', 'No seat is available, so only the floor checks ran');
  const why = tier === 'L0' ? `with ${because} it needs no reviewer` : 'it has no text to review';
  return verdict('pass', `No seat read this change: ${why}`);
}

function outcomeOf({ rules }: RailCheck, { case: found, substantiated }: CaseAnalysis): Outcome {
  if (found === 'C' || found === 'D' || substantiated.some(({ blocks }) => blocks)) return 'fail';
  return found === 'F' && rules.ci ? 'inconclusive' : 'pass';
}

/** An outage or a low tier lets a change through, but must not be read as a review that passed it. */
function reservationOf({ turns }: RailCheck, analysis: CaseAnalysis): { verdict: string } | null {
  if (!turns.some(({ answer }) => answer)) return { verdict: 'UNREVIEWED' };
  return analysis.case === 'F' ? { verdict: 'INCOMPLETE' } : null;
}

function factsOf(state: RailCheck, analysis: CaseAnalysis): Decision['facts'] {
  const terms = state.rules.workflow;
  const { primary, peer, substantiated, overlap } = analysis;
  const unproven = analysis.case === "B'" ? (peer?.objections ?? []).filter(({ lifted }) => !lifted) : [];
  return {
    tier: terms.tier,
    archetype: terms.archetype,
    case: shownCase(analysis),
    rail: {
      escalate: analysis.case === 'D',
      tier_because: terms.because,
      primary: primary?.participant.id ?? null,
      peer: peer?.participant.id ?? null,
      out: [primary, peer].flatMap((reviewer) => (reviewer?.out ? reviewer.participant.id : [])),
      overlap,
      advisory: advisoryOf(state),
      matrix: terms.roles,
      proven: substantiated.map(({ finding, rubric, blocks, until, history }) => ({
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
