import { listOf, oneLine } from '../../common/text.ts';
import { counts } from '../../findings/finding.ts';
import { describeFailure } from '../../seats/failure.ts';
import type { CaseAnalysis } from './cases.ts';
import { percent } from './fp-rate.ts';
import type { EarlierCritical } from './records.ts';
import type { Reviewer } from './reviewer.ts';
import { type Missing, missingFrom, type Substantiated } from './substantiated.ts';
import type { RailCheck } from './terms.ts';
import { type RailTerms } from './terms.ts';

const PARTS: Record<Missing, string> = {
  citation: 'a quote from the change',
  rubric: 'a rubric id from the catalogue',
  severity: 'critical or high severity',
};

/** The case in words, the deciding reason first. */
export function explain(state: RailCheck, analysis: CaseAnalysis): string[] {
  const { primary, peer, substantiated } = analysis;
  const outages = [primary, peer].flatMap((reviewer) => (reviewer?.out ? outageOf(reviewer) : []));
  const advice =
    peer && substantiated.length === 0 && ["B'", 'F'].includes(analysis.case)
      ? lacksOf(peer, state.rules.workflow)
      : [];
  return [
    leadOf(state, analysis),
    ...outages,
    ...uncitedVetoes(primary),
    ...substantiated.map(substantiatedLine),
    ...advice,
  ];
}

function leadOf({ rules }: RailCheck, { primary, peer, substantiated, overlap, case: found }: CaseAnalysis): string {
  const lifted = new Set(
    [primary, peer].flatMap((reviewer) => reviewer?.objections ?? []).map(({ finding }) => finding.id),
  );
  if (['A', 'E'].includes(found) && lifted.size > 0)
    return `Nothing blocks, with ${listOf([...lifted])} waived or lowered`;
  switch (found) {
    case 'D':
      return `Both reviewers block${objectionsOf(primary, peer)}. Escalate: a person should look before this goes on`;
    case 'C':
      return `${nameOf(primary)} blocks${objectionsOf(primary)}`;
    case 'B':
      return substantiated.some(({ blocks }) => blocks)
        ? `${nameOf(peer)} blocks, with evidence`
        : `Advisory: ${nameOf(peer)} objects with evidence, but that does not block`;
    case 'F': {
      const extent = [primary, peer].every((reviewer) => reviewer?.out ?? true) ? 'was NOT' : 'was only PARTLY';
      return `${rules.ci ? 'This' : 'WARNING: an outage does not block, but this'} change ${extent} reviewed`;
    }
    case "B'":
      return `Advisory: ${nameOf(peer)} objects, without full evidence`;
    case 'E':
      return `Both reviewers pass. Warning: their findings overlap by only ${percent(overlap ?? 0)}, so read them`;
    case 'A':
      return primary && peer ? 'Both reviewers pass' : `${nameOf(primary ?? peer)} passes`;
  }
}

function nameOf(reviewer: Reviewer | null): string {
  return `${reviewer?.participant.label} (${reviewer?.participant.persona.title})`;
}

function objectionsOf(...reviewers: (Reviewer | null)[]): string {
  const objections = reviewers.flatMap((reviewer) => reviewer?.objections ?? []).filter(({ lifted }) => !lifted);
  const ids = [...new Set(objections.map(({ finding }) => finding.id))];
  return ids.length > 0 ? ` on ${ids.join(', ')}` : '';
}

function outageOf(reviewer: Reviewer): string {
  const cause = reviewer.failure ? oneLine(describeFailure(reviewer.failure), 200) : 'no answer';
  return `${nameOf(reviewer)} is out: ${cause}`;
}

/** The report lists such a finding as not counted, which would seem to contradict the block. */
function uncitedVetoes(primary: Reviewer | null): string[] {
  return (primary?.objections ?? [])
    .filter(({ finding, lifted }) => !lifted && !counts(finding))
    .map(
      ({ finding }) =>
        `A veto needs no evidence, so this blocks although its quote was not found: ${finding.id} ${oneLine(`${finding.title}. ${finding.detail}`, 600)}`,
    );
}

function substantiatedLine({ finding, rubric, why, blocks }: Substantiated): string {
  const unbacked =
    blocks && finding.status === 'waived' ? '. Its waiver names no ADR (a written rebuttal), so it does not count' : '';
  return `${finding.id} ${rubric}: ${why}${unbacked}`;
}

function lacksOf({ objections, bare }: Reviewer, terms: RailTerms): string[] {
  const lines = objections
    .filter(({ lifted }) => !lifted)
    .map(
      ({ finding, source }) => `${finding.id} lacks ${listOf(missingFrom(source, terms).map((part) => PARTS[part]))}`,
    );
  return bare ? [...lines, `Its BLOCK names no finding, so it lacks ${listOf(Object.values(PARTS))}`] : lines;
}

export function explainEarlier({ finding, run, path, title }: EarlierCritical): string {
  const what = oneLine(`${finding} of run ${run} in ${path}: ${title}`, 300);
  return `The peer blocked on a critical finding earlier, and its code is still here (${what})`;
}

/** How the user sets a block aside. `forAgent` keeps these from an agent. */
export function waysRound(run: string, analysis: CaseAnalysis, earlier: readonly EarlierCritical[]): string[] {
  const rebut = (findings: string): string => `rebut it with \`council waive ${findings} --reason … --adr FILE\``;
  const ways = earlier.map((one) => `If the peer was wrong, ${rebut(`${one.finding} --run-id ${one.run}`)}`);
  const blocking = analysis.case === 'B' ? analysis.substantiated.filter(({ blocks }) => blocks) : [];
  if (blocking.length > 0) {
    const isCritical = blocking.some(({ source }) => source.severity === 'critical');
    const label = isCritical ? '' : `say so with \`council audit label --run-id ${run} --label fp\`, or `;
    ways.push(`If the peer is wrong, ${label}${rebut(blocking.map(({ finding }) => finding.id).join(' '))}`);
  }
  return ways.length > 0
    ? ways
    : ['If that is wrong, dismiss a finding with `council waive`, or let the change pass with `council override`'];
}
