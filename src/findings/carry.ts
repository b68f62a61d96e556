import { isAtLeast } from '../common/severity.ts';
import type { Subject } from '../subject/subject.ts';
import { isOpen } from './blocking.ts';
import { citedLines, lineDigest } from './code.ts';
import type { Checker } from './evidence/checker.ts';
import {
  type Citation,
  citedBeforeEdit,
  currentSources,
  type Evidence,
  type Finding,
  isOnUsersWord,
  isOutdated,
  isVerified,
  type Response,
  type Source,
} from './finding.ts';
import { carryProof, isReproduced } from './proof-rules.ts';
import { settle } from './status.ts';

/** The previous review's findings, checked against the new subject. They keep their numbers, and count as before. */
export function carryFindings(earlier: readonly Finding[], checker: Checker): Finding[] {
  const carried = earlier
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
    )
    .filter((finding) => !isOutdated(finding) || canBeFixed(finding));
  // The number of a finding that is left behind may be given out again.
  const ids = new Set(carried.map(({ id }) => id));
  const unlinked = ({ sameAs, ...response }: Response): Response =>
    sameAs && ids.has(sameAs) ? { ...response, sameAs } : response;
  return carried.map((finding) => ({ ...finding, responses: finding.responses.map(unlinked) }));
}

/** What the seats ruled out is not fixed by an edit. A waiver, though, lapses with its code, and a script is run again. */
function canBeFixed(finding: Finding): boolean {
  return isOpen(finding) || finding.status === 'waived' || finding.proof?.state === 'reproduced';
}

/** All that earlier findings cite. */
export function citationsIn(findings: readonly Finding[]): Citation[] {
  return findings.flatMap(({ sources, responses }) =>
    [...sources, ...responses].flatMap(({ evidence }) => evidence ?? []),
  );
}

/** The lines that the subject adds and that the earlier one did not have, by their digests. */
export function linesAddedSince(earlier: Subject, subject: Subject): string[] {
  const added = ({ files }: Subject): string[] =>
    files.flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines.filter((line) => line.startsWith('+'))));
  const known = new Set(added(earlier));
  const fresh = new Set(added(subject).filter((line) => !known.has(line)));
  return [...fresh].map((line) => lineDigest({ mark: '+', text: line.slice(1) }));
}

/** Once a quorum has spoken: marks what is new and what is fixed. Nothing is fixed in an `unread` file, or while its proof fails. */
export function closeCarried(
  findings: readonly Finding[],
  unread: ReadonlySet<string | null> = new Set(),
  newLines: readonly string[] = [],
  /** The findings that the user has accepted in this review, and so knows not to be fixed. */
  accepted: readonly string[] = [],
): Finding[] {
  const isNew = (evidence: Evidence): boolean =>
    citedLines(evidence).some((line) => newLines.includes(lineDigest(line)));
  return findings.map((finding) => {
    if (finding.floor) return finding;
    if (finding.history === null) return { ...finding, history: 'new' };
    if (finding.history !== 'open' || isReproduced(finding) || unread.has(finding.evidence.path)) return finding;
    if (isOutdated(finding)) return settle({ ...finding, history: 'fixed' });
    if (isOnUsersWord(finding) && !accepted.includes(finding.id) && isRuledFixed(finding, isNew))
      return settle({ ...finding, history: 'fixed', sources: finding.sources.map(asChanged) });
    if (isRestated(finding))
      return settle({ ...finding, sources: finding.sources.map((one) => (one.beforeEdit ? asChanged(one) : one)) });
    const against = finding.responses.flatMap(({ carried, stance, evidence }) =>
      !carried && stance === 'dispute' && evidence && isVerified(evidence) ? evidence : [],
    );
    if (against.length > 0 && isWhollyEdited(finding))
      return settle({ ...finding, history: 'fixed', sources: finding.sources.map(asChanged) });
    // Refuted by older code, it was never true. It stays refuted either way, so that it returns if the cited code goes.
    return finding.status === 'refuted' && against.some(isNew) ? { ...finding, history: 'fixed' } : finding;
  });
}

/** No seat refutes what stands on the user's word. A ruling can still show the lines that were added to fix it. */
function isRuledFixed({ responses }: Finding, isNew: (evidence: Evidence) => boolean): boolean {
  const { stance, carried, evidence } = responses.findLast(({ byChairman }) => byChairman) ?? {};
  return stance === 'dispute' && !carried && !!evidence && isVerified(evidence) && isNew(evidence);
}

/** The seats have said anew what is wrong with the edited lines, which may be less than before. */
function isRestated({ sources, responses }: Finding): boolean {
  return (
    sources.some(({ beforeEdit }) => beforeEdit) &&
    sources.some(({ carried, evidence }) => !carried && isVerified(evidence)) &&
    !responses.some(({ carried, stance }) => !carried && stance === 'agree')
  );
}

function isWhollyEdited(finding: Finding): boolean {
  const placed = currentSources(finding).filter(({ evidence }) => isVerified(evidence));
  return citedBeforeEdit(finding) !== null && placed.every(({ beforeEdit }) => beforeEdit);
}

function asChanged({ beforeEdit, ...source }: Source): Source {
  return { ...source, carried: 'changed', evidence: beforeEdit ?? source.evidence };
}

function followSources(finding: Finding, checker: Checker): Source[] {
  // A seat that raised it again, as gravely, has said all that its older wording did.
  const all = currentSources(finding);
  const replaces = (next: Source, old: Source): boolean =>
    !next.carried && next.seat === old.seat && isVerified(next.evidence) && isAtLeast(next.severity, old.severity);
  const latest = all.filter((old) => !old.carried || !all.some((next) => replaces(next, old)));
  const isUnruled = citedBeforeEdit(finding) !== null && isOpen(finding);
  const sources = latest.map(({ beforeEdit, ...source }): Source => {
    const evidence = checker.follow(source.evidence);
    const before = isUnruled ? beforeEdit : undefined;
    if (isVerified(evidence) || !isVerified(source.evidence))
      return { ...source, carried: 'intact', evidence, ...(before && { beforeEdit: before }) };
    const edited = checker.followEdit(source.evidence);
    if (!edited) return { ...source, carried: 'changed' };
    const moved: Source = { ...source, carried: 'intact', evidence: edited };
    return canBeFixed(finding) ? { ...moved, beforeEdit: before ?? source.evidence } : moved;
  });
  // A citation that never held cannot keep a finding open after the code behind it has changed.
  const gone = isVerified(finding.evidence) && !sources.some((s) => s.carried === 'intact' && isVerified(s.evidence));
  return gone ? sources.map((source) => ({ ...source, carried: 'changed' })) : sources;
}
