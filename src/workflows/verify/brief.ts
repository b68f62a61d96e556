import type { TurnContext } from '../../engine/procedure.ts';
import { findingText } from '../../engine/prompts/finding-text.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { subjectView } from '../../engine/prompts/subject-view.ts';
import { counts, type Finding, isOutdated } from '../../findings/finding.ts';
import { CONCERNS_WANTED } from './diligence.ts';
import { openingOf } from './opening.ts';
import { MOST_SEARCHES } from './searches.ts';

/** The same brief for every seat. It never names the author, since models go easy on their own kind. */
export function peerBrief({ state, shard, seat, workspace, world }: TurnContext): string {
  const list = (wanted: (finding: Finding) => boolean): string =>
    state.findings
      .filter(wanted)
      .map(
        (finding) => findingText(finding, 'quote') + (isOutdated(finding) ? '\nThe cited text has changed since.' : ''),
      )
      .join('\n\n');
  const view = {
    ...subjectView(state, state.shards[shard] ?? { parts: [] }, seat, workspace),
    stage: openingOf(state).stage,
    concerns: CONCERNS_WANTED,
    mostSearches: MOST_SEARCHES,
    earlier: list(({ history, status }) => history === 'open' && status !== 'waived'),
    settled: list(
      (finding) =>
        finding.status === 'waived' || (finding.floor !== null && finding.severity !== 'low' && counts(finding)),
    ),
  };
  return renderPrompt('verify', view, world);
}
