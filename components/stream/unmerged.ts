import { severityRank } from '../../src/common/severity.ts';
import { count } from '../../src/common/text.ts';
import { labelOf } from '../../src/engine/queries.ts';
import type { RunState } from '../../src/engine/state.ts';
import { rule } from '../text/layout.ts';
import { severityBadge } from '../text/marks.ts';
import { fit, gap, type Row, span, spread } from '../text/row.ts';

/** What members have raised in the open stage, the gravest first, in at most `height` rows. Code has yet to check it. */
export function unmergedRows({ stages, turns, participants }: RunState, width: number, height: number): Row[] {
  if (stages.at(-1)?.ended !== false || height < 1) return [];
  const claims = turns
    .filter(({ stageIndex }) => stageIndex === stages.length - 1)
    .flatMap(({ participant, answer }) => (answer?.findings ?? []).map((claim) => ({ participant, claim })))
    .sort((a, b) => severityRank(a.claim.severity) - severityRank(b.claim.severity));
  if (claims.length === 0) return [];
  const rows = claims.slice(0, height - 1).map(({ participant, claim }) => {
    const by = width >= 44 ? [span(labelOf(participants, participant), 'muted')] : [];
    return spread([gap(2), ...fit([severityBadge(claim.severity)], 5), span(claim.title)], by, width);
  });
  return [rule([span(`${count(claims.length, 'finding')}, not yet merged`, 'muted')], width), ...rows];
}
