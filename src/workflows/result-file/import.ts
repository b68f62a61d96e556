import { basename } from 'node:path';
import { CouncilError } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import { oneLine } from '../../common/text.ts';
import type { Preset } from '../../config/presets/preset.ts';
import { maskAnswer } from '../../engine/answers/mask.ts';
import { withFolds } from '../../engine/changed-findings.ts';
import type { RunContext } from '../../engine/context.ts';
import type { DurableEvent, Imported, RunStart } from '../../engine/events.ts';
import type { RunState } from '../../engine/state.ts';
import { readPointedRun, startRun } from '../../engine/store/store.ts';
import type { Finding } from '../../findings/finding.ts';
import { applyWaivers, loadWaivers, type Waiver } from '../../findings/waivers/waivers.ts';
import { appendAudit } from '../../record/audit/audit.ts';
import { setPointer } from '../../record/pointers.ts';
import { isReview } from '../../record/runs.ts';
import type { Result } from '../../report/result/result.ts';
import { withSecretsOf } from '../../subject/secrets/scope.ts';
import type { Subject } from '../../subject/subject.ts';
import { loadWorkflow } from '../registry.ts';
import { decideImported, decisionOf, graveIn } from './decide.ts';
import { discussionOf } from './discussion.ts';
import { findingsOf } from './findings.ts';
import { readResultFile } from './read.ts';
import { type FileResult, resultSchema } from './schema.ts';
import { findSubject } from './subject.ts';

/** The parts of a result that triage does not change, and that only the full record could give again. */
const AS_REPORTED = [
  'subject',
  'lineage',
  'caveat',
  'no_debate',
  'rounds',
  'coverage',
  'quorum',
  'independence',
  'seats',
  'usage',
  'started_at',
] as const;

/**
 * Stores a JSON result as a run of its own, and gives that run's id. The same file gives the same run again.
 * What the file says is only ever shown and triaged: no later review, override or seat's record rests on it.
 */
export async function importResult(file: string, context: RunContext): Promise<string> {
  const { folders, world } = context;
  const read = await readResultFile(file, resultSchema);
  if ((await loadWorkflow(read.kind)).composite) {
    throw new CouncilError(
      `${oneLine(file)} is one review of a ${read.kind} run, which needs the rest of its record.`,
      'Open that run where it is stored: `council open RUN`.',
    );
  }
  if (isReview(folders, read.run)) return read.run;

  const key = digest(read);
  const earlier = (await readPointedRun(folders, `result-file-${key}`))?.state;
  if (earlier && earlier.subject.files.length > 0) return earlier.id;
  const { subject, notice } = await findSubject(read.subject, context);
  if (earlier && subject.files.length === 0) return earlier.id;

  const { answer: result } = await withSecretsOf(subject, () => maskAnswer(read, ''));
  const findings = findingsOf(result.findings);
  const imported = importedOf(result, findings, key);
  const waivers = await loadWaivers({ folders, subject, gate: false, acceptNew: false });
  const origin = `Opened from ${oneLine(basename(file), 80)}, the result of run ${result.run}. Nothing in it was checked again.`;
  const checks = result.checks.map((check) => ({ ...check, hits: [] }));
  // Once the commits are fetched, the triage so far goes on beside the diff.
  const triaged = earlier ?? { findings, override: result.override };

  const { run, close } = startRun(startOf(result, subject, imported, context), context);
  const { id, startedAt } = run.state;
  const emit = (event: DurableEvent): void => run.emit(event, startedAt);
  try {
    await appendAudit(folders, { action: 'open', run: id, file: basename(file), of: result.run, digest: key }, world);
    for (const event of discussionOf(result, findings)) emit(event);
    emit({ type: 'checked', checks, findings: triaged.findings });
    emit({ type: 'findings', findings: waivedHere(run.state, waivers) });
    for (const text of [...result.notices, origin, ...(notice ? [notice] : [])]) emit({ type: 'notice', text });
    const { override } = triaged;
    if (override) emit({ type: 'acted', action: { type: 'override', override, before: null }, findings: [] });
    emit({ type: 'decided', decision: decideImported(run.state, imported) });
    emit({ type: 'ended', how: 'finished' });
  } finally {
    await close();
  }
  await setPointer(folders, `result-file-${key}`, id);
  return id;
}

/** The findings that this checkout's waivers dismiss. The job's own dismissals stay. */
function waivedHere(state: RunState, waivers: Waiver[]): Finding[] {
  const open = state.findings.filter(({ status }) => status !== 'waived');
  return withFolds(
    state,
    applyWaivers(open, waivers, state.subject).filter(({ status }) => status === 'waived'),
  );
}

function importedOf(result: FileResult, findings: readonly Finding[], key: string): Imported {
  const reported: Partial<Result> = Object.fromEntries(AS_REPORTED.map((name) => [name, result[name]]));
  return {
    digest: key,
    workedMs: result.duration_ms ?? 0,
    decision: decisionOf(result),
    grave: graveIn(findings),
    reported,
  };
}

function startOf(result: FileResult, subject: Subject, imported: Imported, { project }: RunContext): RunStart {
  const { kind, request, scripted, ci, route } = result;
  const preset = presetOf(result);
  const rules = {
    preset,
    route: preset && route ? { preset: preset.name, because: route } : null,
    gate: project.config.quality_gate,
    quorum: result.quorum?.needed ?? 1,
    extraRounds: 0,
    ci,
    acceptNewWaivers: false,
    lang: null,
    guidelines: [],
    setup: null,
    doneWhen: [],
    workflow: undefined,
    source: { configFile: project.configFile },
  };
  return { kind, request, subject, shards: [], rules, lineage: null, parent: null, scripted, imported };
}

/** As much of the preset as a result tells, which is all that showing it takes. */
function presetOf({ preset: name, dimensions, gated, web, subject }: FileResult): Preset | null {
  if (name === null) return null;
  const persona = { title: '', brief: '' };
  return {
    name,
    description: '',
    keywords: [],
    documents: [],
    generic_keywords: [],
    roles: [],
    fallback_roles: null,
    general: persona,
    chairman: persona,
    dimensions: dimensions.map(({ id, weight }) => ({ id, weight, guide: '' })),
    verdicts: [],
    forbidden: [],
    code: subject.kind === 'change',
    gate: gated,
    web,
    skeptic: false,
  };
}
