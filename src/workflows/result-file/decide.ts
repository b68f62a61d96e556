import { listOf } from '../../common/text.ts';
import type { Decision } from '../../engine/decision.ts';
import type { Imported } from '../../engine/events.ts';
import type { RunState } from '../../engine/state.ts';
import { isGrave } from '../../findings/blocking.ts';
import { counts, type Finding } from '../../findings/finding.ts';
import type { FileResult } from './schema.ts';

export function decisionOf(result: FileResult): Decision {
  const { computed_outcome: outcome, reasons, score: total, grade, verdict, consensus, needs_adr } = result;
  const dimensions = result.dimensions.map(({ by_seat, set_aside, ...dimension }) => ({
    ...dimension,
    bySeat: by_seat,
    setAside: set_aside,
  }));
  const card = { dimensions, total, grade, verdict, consensus, choices: result.choices ?? undefined };
  return {
    outcome,
    reasons,
    card: result.preset === null ? null : card,
    facts: { ...result.facts, ...(needs_adr.length > 0 && { needs_adr }) },
    blocking: result.findings.filter(({ blocking }) => blocking).map(({ id }) => id),
    needsAdr: { findings: needs_adr, outcome: needs_adr.length > 0 },
  };
}

/** The grave findings that count, which alone can change an outcome here. */
export function graveIn(findings: readonly Finding[]): string[] {
  return findings.filter((finding) => counts(finding) && isGrave(finding)).map(({ id }) => id);
}

/** A file holds neither the gate's rules nor all the answers. So triage can keep or bring a fail, and never brings a pass. */
export function decideImported({ findings }: RunState, { decision, grave }: Imported): Decision {
  const blocked = decision.blocking ?? [];
  const isLifted = (finding: Finding): boolean =>
    finding.status === 'waived' || (finding.triage.severity !== null && !isGrave(finding));
  const left = findings.filter((finding) => blocked.includes(finding.id) && !isLifted(finding)).map(({ id }) => id);
  const added = graveIn(findings).filter((id) => !grave.includes(id) && !left.includes(id));
  if (left.length === blocked.length && added.length === 0) return decision;

  const blocking = [...left, ...added];
  const { verdict: _verdict, ...facts } = decision.facts;
  const reason =
    blocking.length > 0
      ? `To pass, fix ${listOf(blocking)}`
      : 'No finding blocks any more. For a verdict, commit the waivers and review again';
  const guarded = decision.needsAdr?.findings.filter((id) => left.includes(id)) ?? [];
  return {
    outcome: blocking.length > 0 ? 'fail' : 'inconclusive',
    reasons: [reason, ...(decision.card ? ['The scores are those from before this triage'] : [])],
    card: decision.card,
    facts,
    blocking,
    needsAdr: { findings: guarded, outcome: guarded.length > 0 },
  };
}
