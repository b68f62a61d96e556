import type { RunState } from '../../../engine/state.ts';
import type { Evidence } from '../../../findings/finding.ts';
import { counts, type Finding, locationOf } from '../../../findings/finding.ts';
import type { Promotion } from '../../../record/audit/promotions.ts';
import type { Failure } from '../../../seats/failure.ts';
import { analyseCase } from '../cases.ts';
import { isBlocking } from '../reviewer.ts';
import type { Missing } from '../substantiated.ts';
import { missingFrom } from '../substantiated.ts';
import { isRailCheck } from '../terms.ts';
import type { Sample } from './corpus.ts';

const MOST_FALSE_POSITIVES = 0.15;
const FEWEST_CATCHES = 12;

/** What came of one sample. */
export interface SampleGrade extends Pick<Sample, 'name' | 'kind' | 'flawed' | 'path' | 'lines'> {
  mark: 'caught' | 'missed' | 'clean' | 'false_positive' | 'unanswered';
  /** Null for a clean twin. */
  defect: string | null;
  /** What the seat raised, and what each finding lacks to block, for the triage report. */
  findings: (Pick<Finding, 'severity' | 'title' | 'status'> & { at: string; lacks: Missing[] })[];
  failure: Failure | null;
}

export interface Tally extends Omit<Promotion, 'seat' | 'model' | 'asked_model'> {
  unanswered: number;
  reasons: string[];
}

/** A catch is a finding on the planted lines that would have blocked. On the clean twin any finding there is false. */
export function gradeSample({ name, kind, flawed, path, lines, defect }: Sample, state: RunState): SampleGrade {
  const { peer = null, substantiated = [] } = isRailCheck(state) ? analyseCase(state) : {};
  const own = state.findings.filter(({ floor }) => floor === null);
  const isOnLines = own.some((finding) => counts(finding) && citesAny(finding.evidence, lines));
  const isCaught = substantiated.some(({ blocks, source }) => blocks && citesAny(source.evidence, lines));
  const blocks = peer !== null && isBlocking(peer);
  const ifFlawed = isCaught ? 'caught' : 'missed';
  const ifClean = isOnLines || blocks ? 'false_positive' : 'clean';
  const answered = flawed ? ifFlawed : ifClean;
  return {
    name,
    kind,
    flawed,
    path,
    lines,
    mark: peer === null || peer.out ? 'unanswered' : answered,
    defect: flawed ? defect : null,
    findings: own.map(({ severity, title, status, evidence, sources: [source] }) => ({
      severity,
      title,
      status,
      at: locationOf(evidence),
      lacks: source && isRailCheck(state) ? missingFrom(source, state.rules.workflow) : [],
    })),
    failure: peer?.failure ?? null,
  };
}

/** The one sample to ask about again: a lone timeout, when every other defect was caught. */
export function indexToRetry(grades: readonly SampleGrade[]): number | null {
  const [index, another] = grades.flatMap(({ failure }, at) => (isTimeout(failure) ? at : []));
  if (index === undefined || another !== undefined) return null;
  return grades.every(({ flawed, mark }, at) => at === index || !flawed || mark === 'caught') ? index : null;
}

export function isTimeout(failure: Failure | null): boolean {
  return failure?.kind === 'timeout' || failure?.kind === 'stalled';
}

export function tally(grades: readonly SampleGrade[]): Tally {
  const marked = (wanted: SampleGrade['mark']): number => grades.filter(({ mark }) => mark === wanted).length;
  const total = grades.filter(({ flawed }) => flawed).length;
  const [caught, false_positives, unanswered] = [marked('caught'), marked('false_positive'), marked('unanswered')];
  const allowed = Math.floor((grades.length - total) * MOST_FALSE_POSITIVES);
  const reasons = [
    caught < total &&
      `It caught ${caught} of ${total} defects: promotion takes all, and under ${FEWEST_CATCHES} is a failure`,
    false_positives > allowed && `It flagged ${false_positives} clean changes, and ${allowed} are allowed`,
    unanswered > 0 && `It gave no valid answer in ${unanswered} of ${grades.length} reviews`,
  ].filter((reason) => reason !== false);
  const short = caught < FEWEST_CATCHES ? 'failure' : 'review_only';
  return { result: reasons.length === 0 ? 'promoted' : short, caught, total, false_positives, unanswered, reasons };
}

function citesAny({ side, line, endLine }: Evidence, lines: readonly number[]): boolean {
  return side === 'new' && line !== null && lines.some((planted) => planted >= line && planted <= (endLine ?? line));
}
