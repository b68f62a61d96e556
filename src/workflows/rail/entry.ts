import { waiverFor } from '../../findings/waivers/waivers.ts';
import { analyseCase } from './cases.ts';
import { criticalsOf, unresolvedCriticals } from './criticals.ts';
import { shownCase } from './decide.ts';
import type { CheckEntry } from './records.ts';
import type { RailCheck } from './terms.ts';
import { advisoryOf } from './terms.ts';

/** What the audit chain keeps of a decided check. */
export function checkEntry(state: RailCheck): CheckEntry {
  const { tier, archetype, asOf, earlierCriticals = [] } = state.rules.workflow;
  const analysis = analyseCase(state);
  const { peer } = analysis;
  // Beside a veto the peer's finding decides nothing, so it starts no grace window and enters no rate.
  const substantiated = analysis.case === 'D' ? [] : analysis.substantiated;
  const criticals = criticalsOf(state, analysis);
  const unresolved = unresolvedCriticals(state, analysis);
  const resolved = earlierCriticals.filter((one) => !unresolved.includes(one)).map(({ fingerprint }) => fingerprint);
  return {
    action: 'rail',
    run: state.id,
    tier,
    archetype,
    case: shownCase(analysis),
    outcome: state.decision?.outcome ?? 'inconclusive',
    peer: peer?.participant.seat ?? null,
    peer_out: peer !== null && peer.out && peer.failure?.kind !== 'stopped',
    advisory: advisoryOf(state),
    sightings: substantiated.map(({ finding, source, rubric, blocks, history }) => ({
      finding: finding.id,
      severity: source.severity,
      rubric,
      blocks,
      mark: history?.mark ?? waiverFor(finding, state.subject, { reason: rubric, by: source.seat, at: asOf }),
    })),
    ...(criticals.length > 0 && { criticals }),
    ...(resolved.length > 0 && { resolved }),
  };
}
