import * as z from 'zod';
import { CouncilError } from '../../../common/errors.ts';
import { oneLine } from '../../../common/text.ts';
import { realWorld } from '../../../common/world.ts';
import type { Folders } from '../../../config/folders.ts';
import type { Outcome } from '../../../engine/decision.ts';
import { missingAdr, readAdr } from '../../../engine/triage/adr.ts';
import { editWaivers } from '../../../engine/triage/waiver.ts';
import { saveWaiver } from '../../../findings/waivers/file.ts';
import { waiverFor } from '../../../findings/waivers/waivers.ts';
import { appendAudit } from '../../../record/audit/audit.ts';
import { whoActs } from '../../../record/identity.ts';
import { findingSchema } from '../../../workflows/result-file/finding-schema.ts';
import { readResultFile } from '../../../workflows/result-file/read.ts';

export interface Waived {
  run: string;
  /** Null without the stored run, from which alone it can be computed. */
  outcome: Outcome | null;
  waived: { id: string; title: string }[];
  notes?: string[];
}

export interface Grounds {
  reason: string;
  adr?: string;
}

const resultSchema = z.object({
  run: z.string(),
  subject: z.object({ id: z.string() }),
  findings: z.array(findingSchema),
  needs_adr: z.array(z.string()).default([]),
});

/** Dismisses findings of a run whose record is gone, such as a CI runner's, from its JSON result alone. */
export async function waiveFromResult(
  folders: Folders,
  file: string,
  ids: string[],
  grounds: Grounds,
): Promise<Waived> {
  const { run, subject, findings, needs_adr } = await readResultFile(file, resultSchema);
  const { reason } = grounds;
  const adr = await readAdr(folders, grounds.adr);
  const guarded = ids.find((id) => needs_adr.includes(id));
  if (guarded && !adr) throw missingAdr(guarded);
  const folded = findings.flatMap(({ id, duplicate_of }) => (duplicate_of && ids.includes(duplicate_of) ? id : []));
  const chosen = [...new Set([...ids, ...folded])].map((id) => {
    const finding = findings.find((candidate) => candidate.id === id);
    if (finding) return finding;
    const known = findings.map((candidate) => candidate.id).join(', ') || 'none';
    throw new CouncilError(`${file} has no finding ${oneLine(id, 40)}.`, `Its findings: ${oneLine(known, 200)}.`);
  });
  const by = await whoActs(folders);
  for (const finding of chosen) {
    const { id, fingerprint, title, status, severity, evidence } = finding;
    const waiver = waiverFor(finding, subject, { reason, by, at: realWorld.now(), adr });
    const change = { before: { status, severity }, after: { status: 'waived', severity } };
    const entry = {
      action: 'dismiss',
      run,
      by,
      reason,
      adr,
      finding: id,
      fingerprint,
      title,
      path: evidence.path,
      ...change,
    };
    await editWaivers(
      folders,
      (root) => saveWaiver(root, waiver),
      () => appendAudit(folders, entry, realWorld),
    );
  }
  return { run, outcome: null, waived: chosen.map(({ id, title }) => ({ id, title })) };
}
