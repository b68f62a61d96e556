import { version } from '../../../package.json';
import { digest } from '../../common/hash.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Desk } from '../../engine/desk.ts';
import type { Lineage, Participant, RunStart } from '../../engine/events.ts';
import { isWebRun, shardsWithoutQuorum } from '../../engine/queries.ts';
import type { Run } from '../../engine/run.ts';
import type { RunState } from '../../engine/state.ts';
import { readRun } from '../../engine/store/store.ts';
import { carryFindings, citationsIn } from '../../findings/carry.ts';
import { createChecker } from '../../findings/evidence/checker.ts';
import { createMaskedChecker } from '../../findings/evidence/masked-checker.ts';
import { counts, type Finding, isVerified } from '../../findings/finding.ts';
import { getPointer, setPointer } from '../../record/pointers.ts';
import type { Subject } from '../../subject/subject.ts';

export interface Precedent {
  earlier: Run;
  lineage: Lineage;
}

type Sameness = Pick<RunStart, 'request' | 'subject' | 'rules'> & { participants: Participant[]; startedAt: number };

/** The run that makes this one unnecessary, or else the last review of the same branch (`after`, if it is given), or null. */
export async function findPrecedent(run: Sameness, context: RunContext, after?: Run): Promise<Precedent | null> {
  const { same, series } = keysOf(run, context);
  const reusable = await soundRunAt(same, context);
  if (reusable)
    return { earlier: reusable, lineage: { ...reusable.state.lineage, kind: 'reused', run: reusable.state.id } };
  if (run.subject.kind !== 'change') return null;
  const isComparable = after?.state.kind === 'council' && after.state.subject.kind === 'change' && isSound(after.state);
  const earlier = isComparable ? after : await soundRunAt(series, context);
  const lineage = earlier && lineageFrom(earlier.state, run.subject);
  return earlier && lineage ? { earlier, lineage } : null;
}

/** Lets later runs find this one, if it met its quorum. */
export async function rememberRun(run: Run, context: RunContext): Promise<void> {
  if (!isSound(run.state)) return;
  // Those who sat first are the ones that the next run will pick, whoever took their roles over.
  const participants = run.events.find((event) => event.type === 'seated')?.participants ?? [];
  const keys = Object.values(keysOf({ ...run.state, participants }, context));
  // The store has already reported a record that cannot be written, and the cost here is only a review asked again.
  await Promise.allSettled(keys.map((key) => setPointer(context.folders, key, run.state.id)));
}

/** The findings that a run takes over from the one that its lineage names. */
export async function inheritedFindings(
  { lineage, subject }: RunStart,
  earlier: Run | null,
  desk: Desk,
): Promise<Finding[]> {
  const findings = earlier?.state.findings ?? [];
  // The commands run again, and may pass this time.
  if (lineage?.kind !== 'incremental') return findings.filter(({ floor }) => floor?.check !== 'command');
  return carryFindings(
    findings,
    await createMaskedChecker(subject, await desk.workspaceOf(subject), citationsIn(findings)),
  );
}

function keysOf(
  { request, subject, rules, participants, startedAt }: Sameness,
  { project }: RunContext,
): Record<'same' | 'series', string> {
  const { preset, quorum, extraRounds, lang, guidelines, ci } = rules;
  const seats = participants.map((participant) => [participant, project.config.seats[participant.seat]]);
  // What a search finds is good for a day at most.
  const day = isWebRun(preset, subject) ? new Date(startedAt).toDateString() : null;
  const terms = [version, request, preset, quorum, extraRounds, lang, guidelines, ci, seats, day];
  // A change's id covers its whole tree. Other subjects are read beside a checkout that may have moved on.
  const around = subject.kind === 'change' || day ? null : subject.snapshot?.tree;
  const sent = subject.files.flatMap(({ path, digest: diff, skipped }) => (skipped ? [] : [path, diff]));
  return {
    same: `council-same-${digest([terms, subject.id, around, sent, subject.hits])}`,
    series: `council-series-${digest([terms, subject.snapshot?.branch, subject.description])}`,
  };
}

async function soundRunAt(key: string, { folders }: RunContext): Promise<Run | null> {
  const id = await getPointer(folders, key);
  // The run may have been pruned since.
  const run = id === null ? null : await readRun(folders, id).catch(() => null);
  return run?.state.status === 'finished' && isSound(run.state) ? run : null;
}

function isSound(state: RunState): boolean {
  return shardsWithoutQuorum(state).length === 0 && (state.shards.length > 0 || state.lineage !== null);
}

function lineageFrom(earlier: RunState, subject: Subject): Lineage | null {
  const diffs = new Map(earlier.subject.files.flatMap((file) => (file.skipped ? [] : [[file.path, file.digest]])));
  const shared = subject.files.filter(({ path, skipped }) => !skipped && diffs.has(path));
  if (shared.length === 0 && !isStillQuoted(earlier.findings, subject)) return null;
  const behind = (dimension: string): string[] =>
    earlier.findings
      .filter((finding) => counts(finding) && !finding.floor && finding.dimension === dimension)
      .map(({ fingerprint }) => fingerprint);
  return {
    kind: 'incremental',
    run: earlier.id,
    carriedFiles: shared.filter((file) => diffs.get(file.path) === file.digest).map(({ path }) => path),
    scores: (earlier.decision?.card?.dimensions ?? []).flatMap(({ id, score }) =>
      score === null ? [] : { dimension: id, score, findings: behind(id) },
    ),
  };
}

/** A change whose files all have new names is the same change while it holds the code of an open finding. */
function isStillQuoted(findings: readonly Finding[], subject: Subject): boolean {
  const checker = createChecker(subject, { read: () => null, paths: () => [] });
  return findings.some((finding) => counts(finding) && !finding.floor && isVerified(checker.follow(finding.evidence)));
}
