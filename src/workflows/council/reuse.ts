import { isDeepStrictEqual } from 'node:util';
import { version } from '../../../package.json';
import { CouncilError } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import { oneLine } from '../../common/text.ts';
import type { RunContext } from '../../engine/context.ts';
import type { Lineage, Participant, RunStart } from '../../engine/events.ts';
import { isWebRun, shardsWithoutQuorum } from '../../engine/queries.ts';
import { addUnheard, waitingClaims } from '../../engine/review/merge-answers.ts';
import type { Run } from '../../engine/run.ts';
import type { RunState } from '../../engine/state.ts';
import { readPointedRun, readRun } from '../../engine/store/store.ts';
import type { WorkspaceCache } from '../../engine/workspace-cache.ts';
import { isInGraveDoubt, isOpenBlocker } from '../../findings/blocking.ts';
import { carryFindings, citationsIn, linesAddedSince } from '../../findings/carry.ts';
import { createChecker } from '../../findings/evidence/checker.ts';
import { createMaskedChecker } from '../../findings/evidence/masked-checker.ts';
import { claimedSeverity, type Finding, isVerified, stands } from '../../findings/finding.ts';
import { setPointer } from '../../record/pointers.ts';
import { listRuns } from '../../record/runs.ts';
import type { Subject } from '../../subject/subject.ts';
import { filesToCarry } from './carried-files.ts';
import { doubtfulLimits } from './limits.ts';
import { scoresToCarry } from './scores.ts';
import { topicOf } from './words/topic.ts';

export interface EarlierReview {
  earlier: Run;
  lineage: Lineage;
}

const MOST_SEARCHED = 200;

type RunIdentity = Pick<RunStart, 'request' | 'subject' | 'rules'> & { participants: Participant[]; startedAt: number };

/** The run that makes this one unnecessary, or else the last review of the same branch (`after`, if it is given), or null. */
export async function findEarlierReview(
  run: RunIdentity,
  context: RunContext,
  { after, reviewed }: { after?: Run; reviewed?: Run } = {},
): Promise<EarlierReview | null> {
  const { subject } = run;
  const isReviewed =
    reviewed?.state.subject.id === subject.id && isDeepStrictEqual(sentOf(reviewed.state.subject), sentOf(subject));
  if (isReviewed && isSettled(reviewed.state)) return reuseOf(reviewed);
  const keys = keysOf(run, context);
  // Version 0.1.0 kept a run under its request as typed.
  const typed = keysOf(run, context, run.request);
  const [same, onBranch, lastAlike] = await Promise.all(
    (['same', 'branch', 'series'] as const).map(
      async (key) => (await decidedRunAt(keys[key], context)) ?? decidedRunAt(typed[key], context),
    ),
  );
  const unlisted = subject.kind === 'change' && !onBranch ? searchBranch(run, context) : null;
  const last = subject.kind === 'change' ? (onBranch ?? unlisted ?? lastAlike) : null;
  // The later of two reviews of one tree has the user's latest triage.
  const isOvertaken = unlisted?.state.subject.id === subject.id && unlisted.state.id !== same?.state.id;
  if (same && !isOvertaken && isSettled(same.state) && !(last && hasRaisedMore(last.state, same.state, subject)))
    return reuseOf(same);

  const isComparable = after?.state.kind === 'council' && after.state.subject.kind === 'change';
  const earlier = isComparable ? after : (last ?? same);
  const lineage =
    earlier && lineageFrom(earlier.state, subject, earlier === after || earlier.state.id === lastAlike?.state.id);
  return earlier && lineage ? { earlier, lineage } : null;
}

/** Lets later runs find this one. One that lacked its quorum counts too, or an outage would lose what it found. */
export async function rememberRun(run: Run, context: RunContext): Promise<void> {
  if (!hasHistory(run.state)) return;
  // Those who sat first are the ones that the next run will pick, whoever took their roles over.
  const participants = run.events.find((event) => event.type === 'seated')?.participants ?? [];
  const keys = Object.values(keysOf({ ...run.state, participants }, context));
  // The store has already reported a record that cannot be written, and the cost here is only a review asked again.
  await Promise.allSettled(keys.map((key) => setPointer(context.folders, key, run.state.id)));
}

/** The findings that a run takes over from the one that its lineage names. */
export async function inheritedFindings(
  { lineage, subject }: Pick<RunStart, 'lineage' | 'subject'>,
  earlier: Run | null,
  workspaces: WorkspaceCache,
): Promise<Finding[]> {
  const findings = earlier?.state.findings ?? [];
  // The commands run again, and may pass this time.
  if (lineage?.kind !== 'incremental') return findings.filter(({ floor }) => floor?.check !== 'command');
  const waiting = earlier ? waitingClaims(earlier.state) : [];
  const cited = [...citationsIn(findings), ...waiting.flatMap(({ claims }) => claims)];
  const checker = await createMaskedChecker(subject, await workspaces.workspaceOf(subject), cited);
  return carryFindings(addUnheard(findings, waiting, checker), checker);
}

function reuseOf(earlier: Run): EarlierReview {
  return { earlier, lineage: { ...earlier.state.lineage, kind: 'reused', run: earlier.state.id } };
}

function keysOf(
  { request, subject, rules, participants, startedAt }: RunIdentity,
  { project }: RunContext,
  topic = topicOf(rules.topic ?? request),
): Record<'same' | 'series' | 'branch', string> {
  const { preset, quorum, extraRounds, lang, guidelines, ci } = rules;
  const seats = participants.map((participant) => [participant, project.config.seats[participant.seat]]);
  // What a search finds is good for a day at most.
  const day = isWebRun(preset, subject) ? new Date(startedAt).toDateString() : null;
  const terms = [
    version,
    topic,
    preset,
    quorum,
    extraRounds,
    lang,
    guidelines,
    ci,
    seats,
    day,
    ...(rules.prove === 'always' ? ['prove'] : []),
    ...(rules.source?.effort ? [rules.source.effort] : []),
  ];
  // A change's id covers its whole tree. Other subjects are read beside a checkout that may have moved on.
  const around = subject.kind === 'change' || day ? null : subject.snapshot?.tree;
  const branch = [subject.snapshot?.branch, subject.description, ...(subject.narrowed?.paths ?? [])];
  return {
    same: `council-same-${digest([terms, subject.id, around, sentOf(subject), subject.hits])}`,
    series: `council-series-${digest([terms, ...branch])}`,
    // Findings outlast a seat that is away, a new model and an edit of the guidelines.
    branch: `council-branch-${digest([topic, preset?.name, ci, branch])}`,
  };
}

function sentOf({ files }: Subject): string[] {
  return files.flatMap(({ path, digest: diff, skipped }) => (skipped ? [] : [path, diff]));
}

/** The branch's last review among those of version 0.1.0, which no key names once the spelling or the rules differ. */
function searchBranch(run: RunIdentity, context: RunContext): Run | null {
  const { branch } = keysOf(run, context);
  const topic = topicOf(oneLine(run.rules.topic ?? run.request, 200));
  for (const { id, kind, subject, request } of listRuns(context.folders, () => true, MOST_SEARCHED)) {
    if (kind !== 'council' || subject !== run.subject.description || topicOf(request) !== topic) continue;
    try {
      const found = readRun(context.folders, id);
      const { state } = found;
      if (state.decision && hasHistory(state) && keysOf(state, context).branch === branch) return found;
    } catch (error) {
      // A run that cannot be read costs only its history.
      if (!(error instanceof CouncilError)) throw error;
    }
  }
  return null;
}

function hasHistory({ lineage, turns, imported }: RunState): boolean {
  return !imported && (lineage !== null || turns.some(({ answer, claims }) => answer ?? claims));
}

async function decidedRunAt(key: string, { folders }: RunContext): Promise<Run | null> {
  const run = await readPointedRun(folders, key);
  return run?.state.decision ? run : null;
}

/** Whether asking again could add nothing: a quorum read it all, and no missing ruling holds up the gate. */
function isSettled(state: RunState): boolean {
  return state.status === 'finished' && shardsWithoutQuorum(state).length === 0 && !lacksRuling(state);
}

function lacksRuling({ findings, rules }: RunState): boolean {
  return doubtfulLimits(findings, rules.gate).length > 0;
}

/** Going back to a tree that passed does not take away what a later review found in code that it has too. */
function hasRaisedMore(later: RunState, reusable: RunState, subject: Subject): boolean {
  const isKnown = (finding: Finding): boolean =>
    reusable.findings.some(
      (old) =>
        old.fingerprint === finding.fingerprint &&
        old.status === finding.status &&
        claimedSeverity(old) === claimedSeverity(finding),
    );
  const more = later.findings.filter(
    (one) => !one.floor && (isOpenBlocker(one) || isInGraveDoubt(one)) && !isKnown(one),
  );
  const isUnplaced = waitingClaims(later).length > 0 || more.some(({ evidence }) => evidence.state !== 'holds');
  return isUnplaced || isStillQuoted(more, subject);
}

/** `isAlike`: the same seats read it under the same rules. */
function lineageFrom(earlier: RunState, subject: Subject, isAlike: boolean): Lineage | null {
  const read = new Set(earlier.subject.files.flatMap(({ path, skipped }) => (skipped ? [] : path)));
  const isSameWork = subject.files.some(({ path }) => read.has(path)) || earlier.subject.id === subject.id;
  if (subject.kind === 'question' || !(isSameWork || isStillQuoted(earlier.findings, subject))) return null;
  const mayCarry = isAlike && subject.kind === 'change' && !lacksRuling(earlier);
  const carriedFiles = mayCarry ? filesToCarry(earlier, subject) : [];
  const hasNothingToGive =
    carriedFiles.length + waitingClaims(earlier).length === 0 && earlier.findings.every(({ floor }) => floor);
  if (hasNothingToGive && !(isAlike && isSettled(earlier))) return null;
  const newLines = earlier.findings.length > 0 ? linesAddedSince(earlier.subject, subject) : [];
  return { kind: 'incremental', run: earlier.id, carriedFiles, scores: scoresToCarry(earlier), newLines };
}

/** A change whose files all have new names is the same change while it holds the code of an open finding. */
function isStillQuoted(findings: readonly Finding[], subject: Subject): boolean {
  const checker = createChecker(subject, { read: () => null, paths: () => [] });
  return findings.some((finding) => stands(finding) && !finding.floor && isVerified(checker.follow(finding.evidence)));
}
