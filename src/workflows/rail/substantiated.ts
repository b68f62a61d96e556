import { severityRank } from '../../common/severity.ts';
import { isGrave } from '../../findings/blocking.ts';
import type { Source } from '../../findings/finding.ts';
import { createMatcher } from '../../findings/waivers/match.ts';
import { type Blocking, blockingOf } from './blocking.ts';
import type { LabelHistory } from './records.ts';
import { type Objection, type Reviewer } from './reviewer.ts';
import type { RailCheck } from './terms.ts';
import { type RailTerms } from './terms.ts';

/** A finding that the peer alone blocks on, with a quote that holds, a rubric id and a grave severity. Users read "with evidence". */
export interface Substantiated extends Objection, Blocking {
  rubric: string;
  history: LabelHistory | undefined;
}

export type Missing = 'citation' | 'rubric' | 'severity';

export function missingFrom(source: Source, { rubrics }: RailTerms): Missing[] {
  const present: [Missing, boolean][] = [
    ['citation', source.evidence.state === 'holds'],
    ['rubric', rubrics.some(({ id }) => id === rubricOf(source))],
    ['severity', isGrave(source)],
  ];
  return present.flatMap(([part, isThere]) => (isThere ? [] : part));
}

/** A waiver without an ADR lifts none of these, wherever it was made. */
export function substantiatedBy(state: RailCheck, peer: Reviewer, primary: Reviewer | null): Substantiated[] {
  const terms = state.rules.workflow;
  const marks = terms.dockets.map(({ mark }) => mark);
  const marksOf = createMatcher(marks, state.subject);
  const shared = new Set(primary?.objections.map(({ finding }) => finding.id));
  const substantiated = peer.objections
    .filter(({ finding, source }) => !shared.has(finding.id) && missingFrom(source, terms).length === 0)
    .filter(({ finding }) => finding.status !== 'waived' || !finding.triage.waiver?.adr)
    .sort((a, b) => severityRank(a.source.severity) - severityRank(b.source.severity));

  return substantiated
    .filter(({ finding }, index) => substantiated.findIndex((other) => other.finding === finding) === index)
    .map((objection) => {
      const [mark] = marksOf(objection.finding);
      const history = terms.dockets.find((one) => one.mark === mark);
      const blocking = blockingOf(objection.source.severity, history, state);
      return { ...objection, ...blocking, history, rubric: rubricOf(objection.source) };
    });
}

function rubricOf({ rubricId }: Source): string {
  return rubricId?.trim().toLowerCase() ?? '';
}
