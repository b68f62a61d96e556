import { listOf, oneLine } from '../../common/text.ts';
import { counts } from '../../findings/finding.ts';
import { describeFailure } from '../../seats/failure.ts';
import type { Hearing } from './cases.ts';
import { percent } from './fp-rate.ts';
import { type Missing, missingFrom, type Proven } from './proof.ts';
import type { Stance } from './stance.ts';
import type { RailCheck } from './terms.ts';
import { type RailTerms } from './terms.ts';

const PARTS: Record<Missing, string> = {
  citation: 'a citation that holds',
  rubric: 'a rubric id from the catalogue',
  severity: 'P0 or P1 severity',
};

/** The case in words, the deciding reason first. */
export function explain(state: RailCheck, hearing: Hearing): string[] {
  const { primary, peer, proven } = hearing;
  const outages = [primary, peer].flatMap((stance) => (stance?.out ? outageOf(stance) : []));
  const advice =
    peer && proven.length === 0 && ["B'", 'F'].includes(hearing.case) ? lacksOf(peer, state.rules.workflow) : [];
  const steps = hearing.case === 'B' && proven.some(({ blocks }) => blocks) ? [nextStep(state.id, proven)] : [];
  return [
    leadOf(state, hearing),
    ...outages,
    ...unprovenVetoes(primary),
    ...proven.map(provenLine),
    ...advice,
    ...steps,
  ];
}

function leadOf({ rules }: RailCheck, { primary, peer, proven, overlap, case: found }: Hearing): string {
  const lifted = new Set([primary, peer].flatMap((stance) => stance?.grounds ?? []).map(({ finding }) => finding.id));
  if (['A', 'E'].includes(found) && lifted.size > 0)
    return `Nothing blocks, with ${listOf([...lifted])} waived or lowered`;
  switch (found) {
    case 'D':
      return `Both reviewers block${groundsOf(primary, peer)}. Escalate: a person should look before this goes on`;
    case 'C':
      return `${nameOf(primary)} blocks${groundsOf(primary)}`;
    case 'B':
      return proven.some(({ blocks }) => blocks)
        ? `${nameOf(peer)} blocks, with proof`
        : `Advisory: ${nameOf(peer)} objects with proof, but that does not block`;
    case 'F': {
      const extent = [primary, peer].every((stance) => stance?.out ?? true) ? 'was NOT' : 'was only PARTLY';
      return `${rules.ci ? 'This' : 'WARNING: an outage does not block, but this'} change ${extent} reviewed`;
    }
    case "B'":
      return `Advisory: ${nameOf(peer)} objects, without full proof`;
    case 'E':
      return `Both reviewers pass. Warning: their findings overlap by only ${percent(overlap ?? 0)}, so read them`;
    case 'A':
      return primary && peer ? 'Both reviewers pass' : `${nameOf(primary ?? peer)} passes`;
  }
}

function nameOf(stance: Stance | null): string {
  return `${stance?.participant.label} (${stance?.participant.persona.title})`;
}

function groundsOf(...stances: (Stance | null)[]): string {
  const grounds = stances.flatMap((stance) => stance?.grounds ?? []).filter(({ lifted }) => !lifted);
  const ids = [...new Set(grounds.map(({ finding }) => finding.id))];
  return ids.length > 0 ? ` on ${ids.join(', ')}` : '';
}

function outageOf(stance: Stance): string {
  const cause = stance.failure ? oneLine(describeFailure(stance.failure), 200) : 'no answer';
  return `${nameOf(stance)} is out: ${cause}`;
}

/** The report lists such a finding as not counted, which would seem to contradict the block. */
function unprovenVetoes(primary: Stance | null): string[] {
  return (primary?.grounds ?? [])
    .filter(({ finding, lifted }) => !lifted && !counts(finding))
    .map(
      ({ finding }) =>
        `A veto needs no proof, so this blocks though its citation does not hold: ${finding.id} ${oneLine(`${finding.title}. ${finding.detail}`, 600)}`,
    );
}

function provenLine({ finding, rubric, why, blocks }: Proven): string {
  const unbacked = blocks && finding.status === 'waived' ? '. Its waiver names no ADR, so it does not count' : '';
  return `${finding.id} ${rubric}: ${why}${unbacked}`;
}

function lacksOf({ grounds, bare }: Stance, terms: RailTerms): string[] {
  const lines = grounds
    .filter(({ lifted }) => !lifted)
    .map(
      ({ finding, source }) => `${finding.id} lacks ${listOf(missingFrom(source, terms).map((part) => PARTS[part]))}`,
    );
  return bare ? [...lines, `Its BLOCK names no finding, so it lacks ${listOf(Object.values(PARTS))}`] : lines;
}

function nextStep(run: string, proven: Proven[]): string {
  const blocking = proven.filter(({ blocks }) => blocks);
  const rebut = `\`council waive ${blocking.map(({ finding }) => finding.id).join(' ')} --reason … --adr FILE\``;
  return blocking.some(({ source }) => source.severity === 'critical')
    ? `If the peer is wrong, rebut it with ${rebut}`
    : `If the peer is wrong, say so with \`council audit label --run-id ${run} --label fp\`, or rebut it with ${rebut}`;
}
