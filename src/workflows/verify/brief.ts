import { findingText } from '../../engine/prompts/finding-text.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { subjectView } from '../../engine/prompts/subject-view.ts';
import type { TurnContext } from '../../engine/review/kind.ts';
import { counts, type Finding, isOutdated } from '../../findings/finding.ts';
import { CONCERNS_WANTED, PEER_FORM } from './diligence.ts';
import { MOST_SEARCHES } from './searches.ts';
import type { VerifyTerms } from './terms.ts';

/** The same brief for every seat. It never names the author, since models go easy on their own kind. */
export function peerBrief(turn: TurnContext<VerifyTerms>): string {
  const { state, world } = turn;
  const list = (wanted: (finding: Finding) => boolean): string =>
    state.findings
      .filter(wanted)
      .map(
        (finding) => findingText(finding, 'quote') + (isOutdated(finding) ? '\nThe cited text has changed since.' : ''),
      )
      .join('\n\n');
  const view = {
    ...subjectView(turn),
    stage: state.rules.workflow.stage,
    hasIntent: state.rules.workflow.hasIntent,
    concerns: CONCERNS_WANTED,
    mostSearches: MOST_SEARCHES,
    earlier: list(isOwedRuling),
    settled: list(
      (finding) =>
        finding.status === 'waived' || (finding.floor !== null && finding.severity !== 'low' && counts(finding)),
    ),
  };
  return renderPrompt('verify', view, world);
}

/** What the brief asks for. */
export function peerParts({ state }: TurnContext<VerifyTerms>): string[] {
  return PEER_FORM.parts.filter((part) => part !== 'responses' || state.findings.some(isOwedRuling));
}

function isOwedRuling({ history, status }: Finding): boolean {
  return history === 'open' && status !== 'waived' && status !== 'refuted';
}
