// Two findings that are one defect stay whole. The lesser is folded into the other only while that one counts, so
// whatever takes the other away, or lowers it, brings the lesser back.
import { isGrave } from './blocking.ts';
import { type Finding, type Response, stands } from './finding.ts';
import { byWeight } from './identity.ts';
import { settle, strengthOf } from './status.ts';

interface Link {
  to: string;
  byChairman: boolean;
}

/** Folds each finding into the gravest one that is the same defect, and unfolds any other. An unchanged finding is the same object. */
export function foldDuplicates(findings: readonly Finding[]): Finding[] {
  const links = linksAmong(findings);
  const ranked = findings.filter((finding) => stands(finding) && links.has(finding.id)).toSorted(byPrecedence);
  const isFixed = (id?: string): boolean => findings.some((one) => one.id === id && one.status === 'fixed');
  const leadOf = (finding: Finding): string | undefined => {
    // One defect is fixed once.
    if (finding.status === 'fixed') return isFixed(finding.duplicateOf) ? finding.duplicateOf : undefined;
    if (!ranked.includes(finding) || finding.triage.accepted) return undefined;
    const same = sameDefectAs(finding, links);
    const lead = ranked.find(({ id }) => same.has(id));
    return lead === finding ? undefined : lead?.id;
  };
  return findings.map((finding) => {
    const { duplicateOf: before, ...alone } = finding;
    const duplicateOf = leadOf(finding);
    return duplicateOf === before ? finding : settle({ ...alone, ...(duplicateOf && { duplicateOf }) });
  });
}

/** Whether a seat may call it the same defect as another. The floor's findings and those with the user's word stay as they are. */
export function mayFold({ floor, raisedBy, status, triage }: Finding): boolean {
  return !floor && !raisedBy && status !== 'waived' && !triage.accepted && !triage.severity;
}

function byPrecedence(a: Finding, b: Finding): number {
  const isFolded = ({ duplicateOf }: Finding): number => Number(duplicateOf !== undefined);
  return byWeight(a, b) || strengthOf(b.evidence) - strengthOf(a.evidence) || isFolded(a) - isFolded(b);
}

/** A blocker that stops counting has been taken away, which takes a ruling. */
function sameDefectAs(finding: Finding, links: Map<string, Link[]>): Set<string> {
  const same = new Set([finding.id]);
  for (const id of same) {
    for (const { to, byChairman } of links.get(id) ?? []) if (byChairman || !isGrave(finding)) same.add(to);
  }
  return same;
}

function linksAmong(findings: readonly Finding[]): Map<string, Link[]> {
  const links = new Map<string, Link[]>();
  const add = (from: string, link: Link): unknown => links.set(from, [...(links.get(from) ?? []), link]);
  for (const { id, responses } of findings) {
    for (const { sameAs, byChairman } of decidingWords(responses)) {
      if (!sameAs) continue;
      add(id, { to: sameAs, byChairman });
      add(sameAs, { to: id, byChairman });
    }
  }
  return links;
}

/** The chairman's last ruling or, until there is one, each member's last response. */
function decidingWords(responses: readonly Response[]): Response[] {
  const ruling = responses.findLast(({ byChairman }) => byChairman);
  return ruling ? [ruling] : [...new Map(responses.map((response) => [response.seat, response])).values()];
}
