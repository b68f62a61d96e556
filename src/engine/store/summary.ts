import { oneLine } from '../../common/text.ts';
import type { Finding } from '../../findings/finding.ts';
import { counts, isVerified, type Status } from '../../findings/finding.ts';
import type { AuditEntry } from '../../record/audit/audit.ts';
import type { RunSummary } from '../../record/summary.ts';
import { leadingWord, ownVerdict } from '../decision.ts';
import type { Independence } from '../queries.ts';
import { independenceOf, outcomeOf, showsGate, usageOf } from '../queries.ts';
import type { RunState, Turn } from '../state.ts';

/** What one seat raised and spent in a run, as the audit chain keeps it after the run itself is pruned. */
export interface SeatWork {
  seat: string;
  turns: number;
  ms: number;
  tokens: number;
  findings: AuditedFinding[];
}

export interface AuditedFinding {
  fingerprint: string;
  status: Status;
  verified: boolean;
}

/** What the queries read of a `review` record. */
export interface ReviewEntry extends AuditEntry {
  kind: string;
  subject_id: string;
  /** The run whose answers it took. */
  reused: string | null;
  /** Null when no seat sat. 0.1.0 did not record it. */
  independence?: Independence | null;
  seats: SeatWork[];
  /** Findings of earlier reviews by seats that did not sit in this one. */
  inherited?: AuditedFinding[];
}

export function summaryOf(state: RunState): RunSummary {
  const card = state.decision?.card;
  return {
    id: state.id,
    kind: state.kind,
    startedAt: state.startedAt,
    request: oneLine(state.request, 200),
    preset: state.rules.preset?.name ?? null,
    subject: state.subject.description,
    outcome: state.status === 'finished' ? resultOf(state) : state.status,
    overridden: state.override !== null,
    verdict: showsGate(state) ? ownVerdict(state.decision?.facts) : card ? leadingWord(card) : null,
    score: card?.total ?? null,
    findings: state.findings.filter(counts).length,
    parent: state.parent,
  };
}

/** The audit record of a run that finished. A run that finishes again, after another round, adds a later one. */
export function reviewEntry(state: RunState): ReviewEntry {
  const { id, kind, preset, subject, score } = summaryOf(state);
  const seated = new Set(state.participants.map((participant) => participant.id));
  const inherited = state.findings.filter(
    ({ floor, raisedBy, sources }) => !floor && !raisedBy && !sources.some(({ seat }) => seated.has(seat)),
  );
  return {
    action: 'review',
    run: id,
    kind,
    preset,
    subject,
    subject_id: state.subject.id,
    outcome: state.decision?.outcome ?? resultOf(state),
    score,
    reused: state.lineage?.kind === 'reused' ? state.lineage.run : null,
    independence: state.participants.length > 0 ? independenceOf(state) : null,
    seats: [...new Set(state.participants.map(({ seat }) => seat))].map((seat) => workOf(state, seat)),
    ...(inherited.length > 0 && { inherited: inherited.map(auditedFinding) }),
  };
}

/** The turns that this run paid for. A reused run copied all of its turns but those of the user's later questions. */
export function paidTurns(state: RunState): Turn[] {
  if (state.lineage?.kind !== 'reused') return state.turns;
  return state.turns.filter(
    (turn) => turn.startedAt > state.startedAt && state.stages[turn.stageIndex]?.question?.by === 'user',
  );
}

export function timeOf(turns: readonly Turn[]): number {
  return turns.reduce((sum, { startedAt, endedAt }) => sum + (endedAt ?? startedAt) - startedAt, 0);
}

/** A builder's turns decide nothing. */
function resultOf(state: RunState): RunSummary['outcome'] {
  return !state.decision && state.participants[0]?.role === 'builder' ? 'built' : outcomeOf(state);
}

function workOf(state: RunState, seat: string): SeatWork {
  const ids = new Set(state.participants.filter((participant) => participant.seat === seat).map(({ id }) => id));
  const turns = paidTurns(state).filter((turn) => ids.has(turn.participant));
  const { input, output } = usageOf(turns);
  const findings = state.findings
    .filter((finding) => finding.sources.some((source) => ids.has(source.seat)))
    .map(auditedFinding);
  return { seat, turns: turns.length, ms: timeOf(turns), tokens: input + output, findings };
}

function auditedFinding({ fingerprint, status, evidence }: Finding): AuditedFinding {
  return { fingerprint, status, verified: isVerified(evidence) };
}
