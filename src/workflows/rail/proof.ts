import { severityRank } from '../../common/severity.ts';
import { isGrave } from '../../findings/blocking.ts';
import type { Source } from '../../findings/finding.ts';
import { createMatcher } from '../../findings/waivers/match.ts';
import { type Hold, holdOf } from './grace.ts';
import type { LabelHistory } from './ledger.ts';
import { type Ground, type Stance } from './stance.ts';
import type { RailCheck } from './terms.ts';
import { advisoryOf, type RailTerms } from './terms.ts';

/** A finding that the peer alone blocks on, with all three parts of a proof. */
export interface Proven extends Ground, Hold {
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
export function provenBy(state: RailCheck, peer: Stance, primary: Stance | null): Proven[] {
  const terms = state.rules.workflow;
  const marks = terms.dockets.map(({ mark }) => mark);
  const marksOf = createMatcher(marks, state.subject);
  const shared = new Set(primary?.grounds.map(({ finding }) => finding.id));
  const proven = peer.grounds
    .filter(({ finding, source }) => !shared.has(finding.id) && missingFrom(source, terms).length === 0)
    .filter(({ finding }) => finding.status !== 'waived' || !finding.triage.waiver?.adr)
    .sort((a, b) => severityRank(a.source.severity) - severityRank(b.source.severity));

  return proven
    .filter(({ finding }, index) => proven.findIndex((other) => other.finding === finding) === index)
    .map((ground) => {
      const [mark] = marksOf(ground.finding);
      const history = terms.dockets.find((one) => one.mark === mark);
      const hold =
        advisoryOf(state).length > 0
          ? { blocks: false, until: null, why: 'the peer only advises here' }
          : holdOf(ground.source.severity, history, terms.asOf, terms.graceHours);
      return { ...ground, ...hold, history, rubric: rubricOf(ground.source) };
    });
}

function rubricOf({ rubricId }: Source): string {
  return rubricId?.trim().toLowerCase() ?? '';
}
