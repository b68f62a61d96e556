import { waiverFor } from '../../findings/waivers/waivers.ts';
import { hear } from './cases.ts';
import { shownCase } from './decide.ts';
import type { CheckEntry } from './ledger.ts';
import type { RailCheck } from './terms.ts';
import { advisoryOf } from './terms.ts';

/** What the audit chain keeps of a decided check. */
export function checkEntry(state: RailCheck): CheckEntry {
  const { tier, archetype, asOf } = state.rules.workflow;
  const hearing = hear(state);
  const { peer } = hearing;
  // Beside a veto the peer's proof decides nothing, so it starts no grace window and enters no rate.
  const proven = hearing.case === 'D' ? [] : hearing.proven;
  return {
    action: 'rail',
    run: state.id,
    tier,
    archetype,
    case: shownCase(hearing),
    outcome: state.decision?.outcome ?? 'inconclusive',
    peer: peer?.participant.seat ?? null,
    peer_out: peer !== null && peer.out && peer.failure?.kind !== 'stopped',
    advisory: advisoryOf(state),
    sightings: proven.map(({ finding, source, rubric, blocks, history }) => ({
      finding: finding.id,
      severity: source.severity,
      rubric,
      blocks,
      mark: history?.mark ?? waiverFor(finding, state.subject, { reason: rubric, by: source.seat, at: asOf }),
    })),
  };
}
