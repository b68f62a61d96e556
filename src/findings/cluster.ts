import { citedLines, lineDigest, linesApart } from './code.ts';
import { type Evidence, type Finding, isOutdated, isVerified, type Source } from './finding.ts';
import { FAR_APART_LINES, likenessAmong, SAME_FINDING } from './likeness.ts';
import { isFixedByProof } from './proof-rules.ts';

/** Sources that are one issue, and the finding that they already are, if any. */
export interface Cluster {
  finding: Finding | null;
  sources: Source[];
}

interface Member {
  source: Source;
  cluster: Cluster;
}

/** Each source is compared with this many that follow it in its file, which keeps a huge review near linear. */
const NEIGHBOURS = 100;

/** Joins sources to each other and to findings by average link, the most alike first. Two findings never join. */
export function clusterSources(findings: readonly Finding[], fresh: readonly Source[]): Cluster[] {
  const clusters: Cluster[] = [
    ...findings.map((finding) => ({ finding, sources: finding.sources })),
    ...fresh.map((source) => ({ finding: null, sources: [source] })),
  ];
  const members = clusters
    // The user's own finding keeps their words, and takes no seat's claim with it when they undo it.
    .filter(({ finding }) => !finding?.raisedBy)
    .flatMap((cluster) => cluster.sources.map((source) => ({ source, cluster })));
  const memberOf = new Map(members.map((member) => [member.source, member]));
  const likeness = likenessAmong(members.map(({ source }) => source));

  const links = [...neighbours(members)]
    .map(([a, b]) => ({ a, b, strength: likeness(a.source, b.source) }))
    .filter(({ strength }) => strength >= SAME_FINDING)
    .sort((x, y) => y.strength - x.strength);

  for (const { a, b } of links) {
    const [kept, joining] = b.cluster.finding ? [b.cluster, a.cluster] : [a.cluster, b.cluster];
    if (kept === joining || joining.finding || isBeyondTriage(kept.finding, joining.sources)) continue;
    if (isBeyondProof(kept.finding, joining.sources)) continue;
    const pairs = kept.sources.flatMap((x) => joining.sources.map((y) => likeness(x, y)));
    if (pairs.reduce((sum, pair) => sum + pair) / pairs.length < SAME_FINDING) continue;
    for (const source of joining.sources) Object.assign(memberOf.get(source) ?? {}, { cluster: kept });
    kept.sources = [...kept.sources, ...joining.sources];
    joining.sources = [];
  }
  return clusters.filter(({ finding, sources }) => finding !== null || sources.length > 0);
}

/** The user's word on a finding was about its place, so a claim on another must not come under it by merging. */
function isBeyondTriage(finding: Finding | null, sources: readonly Source[]): boolean {
  if (!finding || isOutdated(finding) || !(finding.status === 'waived' || finding.triage.severity)) return false;
  return sources.some(
    ({ evidence }) => isVerified(evidence) && !finding.sources.some((own) => isOnePlace(own.evidence, evidence)),
  );
}

/** A script that passes settles what was claimed, and must not swallow a new claim about the same lines. */
function isBeyondProof(finding: Finding | null, sources: readonly Source[]): boolean {
  if (!finding || !isFixedByProof(finding)) return false;
  return sources.some(({ detail }) => !finding.sources.some((own) => own.detail === detail));
}

/** Seats cite one issue by different lines of its function. The same text on another line is a second place. */
function isOnePlace(a: Evidence, b: Evidence): boolean {
  const apart = linesApart(a, b) ?? 0;
  const [[one], [other]] = [citedLines(a), citedLines(b)];
  if (apart === 0 || !one || !other) return true;
  return apart <= FAR_APART_LINES && one.site?.scope === other.site?.scope && lineDigest(one) !== lineDigest(other);
}

function* neighbours(members: Member[]): Generator<[Member, Member]> {
  const pathOf = ({ source }: Member): string => source.evidence.path ?? '';
  const lineOf = ({ source }: Member): number => source.evidence.line ?? source.index;
  const sorted = members.toSorted((a, b) =>
    pathOf(a) === pathOf(b) ? lineOf(a) - lineOf(b) : pathOf(a) < pathOf(b) ? -1 : 1,
  );
  for (const [index, a] of sorted.entries()) {
    for (let step = 1; step <= NEIGHBOURS; step++) {
      const b = sorted[index + step];
      if (!b || pathOf(b) !== pathOf(a)) break;
      if (!a.cluster.finding || !b.cluster.finding) yield [a, b];
    }
  }
}
