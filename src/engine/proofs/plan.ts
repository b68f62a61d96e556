import type { Project } from '../../config/project.ts';
import { carryFindings, citationsIn } from '../../findings/carry.ts';
import { createMaskedChecker } from '../../findings/evidence/masked-checker.ts';
import type { Finding } from '../../findings/finding.ts';
import { counts } from '../../findings/finding.ts';
import { isReproduced } from '../../findings/proof-rules.ts';
import { readSummary } from '../../record/runs.ts';
import type { RunContext } from '../context.ts';
import type { Rules } from '../events.ts';
import type { Procedure, ReviewOrder, ReviewSetup } from '../review/kind.ts';
import { readRun } from '../store/store.ts';
import { describeProofTools } from './tools.ts';

/** Whether a review proves its findings, and with what. */
export async function proofRules(
  { skipsProofs }: Pick<Procedure, 'skipsProofs'>,
  { subject, prove }: ReviewOrder<unknown>,
  rules: Rules,
  { folders, project }: RunContext,
): Promise<{ rules: Pick<Rules, 'prove' | 'proofTools'>; notes: string[] }> {
  const off = { prove: undefined };
  if (skipsProofs || !(prove || rules.prove)) return { rules: off, notes: [] };
  if (!subject.snapshot || !(subject.kind === 'change' || subject.kind === 'patch')) {
    const note =
      'No proof was asked for, since this is no change in a repository. `council prove` proves a finding in its files.';
    return { rules: off, notes: project.origin('prove') === 'flag' ? [note] : [] };
  }
  requireProofTrust(project);
  return { rules: { prove: 'always', proofTools: await describeProofTools(folders) }, notes: [] };
}

/** A project's own `prove`, and the `setup` that prepares the trees, wait for the user's word. */
export function requireProofTrust(project: Project): void {
  if (project.origin('prove') === 'project' || project.config.setup) project.requireTrust({ commands: true });
}

/** What a review with no other memory takes from the one before it: the findings that a script can settle. */
export function reproducedIn(
  { previous, subject }: ReviewOrder<unknown>,
  { folders, workspaces }: RunContext,
): ReviewSetup<unknown>['earlier'] {
  const run = previous && readSummary(folders, previous) ? readRun(folders, previous) : null;
  const open = run?.state.findings.filter((finding) => counts(finding) && isReproduced(finding)) ?? [];
  if (!run || open.length === 0) return undefined;
  const findings = async (): Promise<Finding[]> =>
    carryFindings(open, await createMaskedChecker(subject, await workspaces.workspaceOf(subject), citationsIn(open)));
  return { run, lineage: { kind: 'incremental', run: run.state.id, carriedFiles: [], scores: [] }, findings };
}
