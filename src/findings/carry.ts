import { isAtLeast } from '../common/severity.ts';
import type { Checker } from './evidence/checker.ts';
import { type Citation, currentSources, type Finding, isOutdated, isVerified, type Source } from './finding.ts';
import { carryProof, isReproduced } from './proof-rules.ts';
import { settle } from './status.ts';

/** The previous review's findings, checked against the new subject. They keep their numbers, and count as before. */
export function carryFindings(earlier: readonly Finding[], checker: Checker): Finding[] {
  return earlier
    .filter(({ floor, status }) => floor === null && status !== 'fixed')
    .map((finding) =>
      settle({
        ...finding,
        history: 'open',
        ...(finding.proof && { proof: carryProof(finding.proof) }),
        sources: followSources(finding, checker),
        responses: finding.responses.map((response) => ({
          ...response,
          carried: true,
          evidence: response.evidence && checker.follow(response.evidence),
        })),
      }),
    );
}

/** All that earlier findings cite. */
export function citationsIn(findings: readonly Finding[]): Citation[] {
  return findings.flatMap(({ sources, responses }) =>
    [...sources, ...responses].flatMap(({ evidence }) => evidence ?? []),
  );
}

/** Once the opinions are in: a finding whose code changed and that nobody raised again is fixed, unless its file is `unread` or its proof still fails. */
export function closeCarried(findings: readonly Finding[], unread: ReadonlySet<string | null> = new Set()): Finding[] {
  return findings.map((finding) => {
    if (finding.floor) return finding;
    if (finding.history === null) return { ...finding, history: 'new' };
    const isFixed = isOutdated(finding) && !isReproduced(finding) && !unread.has(finding.evidence.path);
    return isFixed && finding.status !== 'fixed' ? settle({ ...finding, history: 'fixed' }) : finding;
  });
}

function followSources(finding: Finding, checker: Checker): Source[] {
  // A seat that raised it again, as gravely, has said all that its older wording did.
  const all = currentSources(finding);
  const replaces = (next: Source, old: Source): boolean =>
    !next.carried && next.seat === old.seat && isVerified(next.evidence) && isAtLeast(next.severity, old.severity);
  const latest = all.filter((old) => !old.carried || !all.some((next) => replaces(next, old)));
  const sources = latest.map((source): Source => {
    const evidence = checker.follow(source.evidence);
    const changed = isVerified(source.evidence) && !isVerified(evidence);
    return changed ? { ...source, carried: 'changed' } : { ...source, carried: 'intact', evidence };
  });
  // A citation that never held cannot keep a finding open after the code behind it has changed.
  const gone = isVerified(finding.evidence) && !sources.some((s) => s.carried === 'intact' && isVerified(s.evidence));
  return gone ? sources.map((source) => ({ ...source, carried: 'changed' })) : sources;
}
