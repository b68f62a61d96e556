import { digest } from '../common/hash.ts';
import { severityRank } from '../common/severity.ts';
import { citedLines, lineDigest } from './code.ts';
import { type Finding, supporters } from './finding.ts';
import { isReproduced } from './proof-rules.ts';
import { settle } from './status.ts';

type Wording = Pick<Finding, 'title' | 'detail' | 'dimension' | 'evidence'>;

/** A finding that has no number or fingerprint yet. */
export function draftFinding(
  { title, detail, dimension, evidence }: Wording,
  origin: Pick<Finding, 'floor' | 'sources' | 'raisedBy'>,
): Finding {
  return settle({
    id: '',
    fingerprint: '',
    title,
    detail,
    dimension,
    severity: 'critical',
    fix: null,
    rubricId: null,
    evidence,
    status: 'standing',
    ...origin,
    responses: [],
    triage: { accepted: false, severity: null, waiver: null },
    history: null,
  });
}

/** Numbers the drafts after the findings: by severity, then the reproduced ones, then by independent support. */
export function appendDrafts(findings: readonly Finding[], drafts: readonly Finding[]): Finding[] {
  const last = lastNumber(findings.map(({ id }) => id));
  const numbered = drafts
    .toSorted((a, b) => byWeight(a, b) || supporters(b).length - supporters(a).length)
    .map((draft, index) => ({ ...draft, id: `F${last + index + 1}` }));
  return withFingerprints([...findings, ...numbered]);
}

export function lastNumber(ids: readonly string[]): number {
  return ids.reduce((highest, id) => Math.max(highest, Number(id.slice(1))), 0);
}

/** The gravest first. A reproduced finding leads its severity. */
export function byWeight(a: Finding, b: Finding): number {
  return severityRank(a.severity) - severityRank(b.severity) || Number(isReproduced(b)) - Number(isReproduced(a));
}

/** Gives a fingerprint to each finding that has none. Issues that share a line and a dimension are told apart by order. */
export function withFingerprints(findings: readonly Finding[]): Finding[] {
  const taken = new Set(findings.map(({ fingerprint }) => fingerprint));
  const ordinals = new Map<string, number>();
  return findings.map((finding) => {
    if (finding.fingerprint) return finding;
    const first = digest(anchorOf(finding));
    let fingerprint = first;
    while (taken.has(fingerprint)) {
      ordinals.set(first, (ordinals.get(first) ?? 0) + 1);
      fingerprint = digest([first, ordinals.get(first)]);
    }
    taken.add(fingerprint);
    return { ...finding, fingerprint };
  });
}

/** Neither wording nor line number, wherever there is code to go by. */
function anchorOf({ floor, evidence, dimension, title }: Finding): unknown[] {
  if (floor) return [floor.check, floor.path, floor.digest];
  const [line] = citedLines(evidence);
  return [evidence.path, dimension, line ? lineDigest(line) : (evidence.quote ?? title)];
}
