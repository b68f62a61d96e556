import type { Folders } from '../../config/folders.ts';
import type { Adr, Finding, Triage } from '../../findings/finding.ts';
import { settle } from '../../findings/status.ts';
import { withFolds } from '../changed-findings.ts';
import type { Run } from '../run.ts';

/** One word of the user's, while it is carried out. */
export interface Act {
  run: Run;
  folders: Folders;
  by: string;
  adr: Adr | undefined;
  audit: (details: Record<string, unknown>) => Promise<void>;
}

/** The findings are looked up again, as the debate may have moved them on while the disk was busy. */
export function withTriages(run: Run, triages: Map<string, Triage>): Finding[] {
  return withFolds(
    run.state,
    [...triages].map(([id, triage]) => settle({ ...findingOf(run, id), triage })),
  );
}

/** What the audit chain says of a finding once the triages have changed, which may fold or unfold it. */
export function changeOf(run: Run, id: string, triages: Map<string, Triage>): Record<string, unknown> {
  const finding = findingOf(run, id);
  return entryFor(finding, withTriages(run, triages).find((one) => one.id === id) ?? finding);
}

export function entryFor(before: Finding | null, after: Finding): Record<string, unknown> {
  const applies = !before?.triage.applied !== !after.triage.applied;
  const view = ({ status, severity, triage }: Finding): object => ({
    status,
    severity,
    accepted: triage.accepted,
    ...(applies && { applied: !!triage.applied }),
  });
  const { id, fingerprint, title, evidence, triage } = after;
  return {
    finding: id,
    fingerprint,
    title,
    path: evidence.path,
    ...(triage.note !== before?.triage.note && { note: triage.note }),
    ...(before && { before: view(before) }),
    after: view(after),
  };
}

export function findingOf(run: Run, id: string): Finding {
  const finding = run.state.findings.find((candidate) => candidate.id === id);
  if (!finding) throw new Error(`${id} is gone, though only undoing its raising removes a finding.`);
  return finding;
}

/** The triage without the acceptance, and all that came with that. */
export function unaccepted({ note: _note, overrules: _overrules, ...triage }: Triage): Triage {
  return { ...triage, accepted: false };
}
