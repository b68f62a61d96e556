// A critical finding that the peer substantiated outlasts its check, so that a lower tier, an outage or asking again
// is no way round it.

import { citedLines, lineDigest } from '../../findings/code.ts';
import type { Finding } from '../../findings/finding.ts';
import type { AuditRecord } from '../../record/audit/audit.ts';
import type { Subject, SubjectFile } from '../../subject/subject.ts';
import type { CaseAnalysis } from './cases.ts';
import type { Critical, EarlierCritical } from './records.ts';
import { isCheck } from './records.ts';
import { missingFrom } from './substantiated.ts';
import type { RailCheck } from './terms.ts';

/** The recorded criticals that the user has not set aside and no check has resolved, where their code is in this subject. */
export function earlierCriticalsIn(subject: Subject, records: readonly AuditRecord[]): EarlierCritical[] {
  const open = new Map<unknown, EarlierCritical>();
  const setAside = new Set<unknown>();
  for (const record of records) {
    if (isCheck(record)) {
      for (const fingerprint of record.resolved ?? []) open.delete(fingerprint);
      for (const critical of record.criticals ?? []) {
        open.set(critical.fingerprint, { ...critical, run: record.run });
        setAside.delete(critical.fingerprint);
      }
    } else if (['dismiss', 'severity', 'reopen'].some((act) => act === (record.undoes ?? record.action))) {
      const { status, severity } = record.after as Pick<Finding, 'status' | 'severity'>;
      setAside[status === 'waived' || severity !== 'critical' ? 'add' : 'delete'](record.fingerprint);
    }
  }
  return [...open.values()].filter((critical) => !setAside.has(critical.fingerprint) && isStillIn(subject, critical));
}

/** What this check leaves for later ones. Beside the primary's veto they count too, since that is not remembered. */
export function criticalsOf(state: RailCheck, { peer, substantiated }: CaseAnalysis): Critical[] {
  const blocking = [...substantiated, ...(peer?.objections ?? []).filter(({ lifted }) => !lifted)];
  const findings = blocking
    .filter(({ source }) => source.severity === 'critical' && missingFrom(source, state.rules.workflow).length === 0)
    .map(({ finding }) => finding);
  return [...new Set(findings)].map(({ id, fingerprint, title, evidence }) => ({
    finding: id,
    fingerprint,
    title,
    path: evidence.path ?? '',
    subject_id: state.subject.id,
    code: citedLines(evidence)
      .filter(({ mark }) => mark !== ' ')
      .map(lineDigest),
  }));
}

/**
 * The earlier criticals that block this check. One is resolved when the peer raises it again, as the new finding takes
 * its place, or has read all of a change that was edited since.
 */
export function unresolvedCriticals({ rules, subject }: RailCheck, { peer }: CaseAnalysis): EarlierCritical[] {
  const terms = rules.workflow;
  return (terms.earlierCriticals ?? []).filter((critical) => {
    if (!peer) return true;
    const isRaisedAgain = peer.objections.some(
      ({ finding, source, lifted }) =>
        isSameCode(finding, critical) &&
        (lifted || (source.severity === 'critical' && missingFrom(source, terms).length === 0)),
    );
    // A part of a change has another id than the whole, although nothing was edited.
    const mayBeUnedited = critical.subject_id === subject.id || subject.narrowed !== undefined;
    return !isRaisedAgain && (peer.out || mayBeUnedited || !isSent(subject, critical));
  });
}

function isStillIn({ id, files }: Subject, critical: Critical): boolean {
  if (critical.subject_id === id) return true;
  const diff = files.find((file) => isFileOf(critical, file))?.hunks.flatMap(({ lines }) => lines) ?? [];
  const changed = new Set(
    diff.filter((line) => /^[+-]/.test(line)).map((line) => lineDigest({ mark: line.charAt(0), text: line.slice(1) })),
  );
  return critical.code.length > 0 && critical.code.every((line) => changed.has(line));
}

function isSent({ files }: Subject, critical: Critical): boolean {
  return files.some((file) => isFileOf(critical, file) && file.skipped === null);
}

function isFileOf({ path }: Critical, file: SubjectFile): boolean {
  return file.path === path || file.oldPath === path;
}

function isSameCode({ fingerprint, evidence }: Finding, critical: Critical): boolean {
  if (fingerprint === critical.fingerprint) return true;
  return (
    evidence.path === critical.path && citedLines(evidence).some((line) => critical.code.includes(lineDigest(line)))
  );
}
