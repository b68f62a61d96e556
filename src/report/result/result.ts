import type { Recommendation } from '../../engine/answers/answer.ts';
import { type Coverage, caveatOf, coverageOf, withCaveat } from '../../engine/coverage.ts';
import type { Choices, DimensionScore, Outcome, Override, ScoreCard } from '../../engine/decision.ts';
import type { Lineage } from '../../engine/events.ts';
import { realNamesOf, withRealNames } from '../../engine/member-names.ts';
import {
  answeredTurns,
  type Independence,
  independenceOf,
  outcomeOf,
  showsGate,
  usageOf,
  whyNoDebate,
} from '../../engine/queries.ts';
import type { RunState } from '../../engine/state.ts';
import { paidTurns } from '../../engine/store/summary.ts';
import type { Usage } from '../../seats/seat.ts';
import type { FloorCheck, Subject } from '../../subject/subject.ts';
import { type FindingResult, findingResults } from './findings.ts';
import { type Quorum, quorumOf, type SeatResult, seatResults } from './seats.ts';

/** The public result, which `--format json` prints and every other report is drawn from. */
export interface Result {
  format: 1;
  run: string;
  kind: string;
  preset: string | null;
  /** The override's outcome where there is one. */
  outcome: Outcome;
  computed_outcome: Outcome;
  override: Override | null;
  /** The first begins with the caveat. */
  reasons: string[];
  /** Of a pass or a verdict: the text that no seat read. */
  caveat: string | null;
  score: number | null;
  grade: string | null;
  verdict: string | null;
  consensus: ScoreCard['consensus'];
  /** The answer to a question, which leads in place of the verdict. */
  choices: Choices | null;
  /** Whether the outcome leads, rather than the verdict. */
  gated: boolean;
  ci: boolean;
  status: RunState['status'];
  scripted: boolean;
  web: boolean;
  request: string;
  /** Why this preset. */
  route: string | null;
  subject: SubjectResult;
  lineage: Pick<Lineage, 'kind' | 'run'> | null;
  parent: string | null;
  dimensions: (Omit<DimensionScore, 'bySeat' | 'setAside'> & {
    by_seat: Record<string, number>;
    set_aside: string[];
  })[];
  findings: FindingResult[];
  checks: Omit<FloorCheck, 'hits'>[];
  /** The chairman's latest, which replaces any earlier one. */
  synthesis: string | null;
  recommendations: Recommendation[];
  /** Why a council held no cross-review. */
  no_debate: string | null;
  rounds: Round[];
  coverage: Coverage;
  quorum: Quorum | null;
  independence: Independence | null;
  seats: SeatResult[];
  /** What this run spent: nothing for the turns that it reused. */
  usage: Usage;
  started_at: string;
  duration_ms: number | null;
  notices: string[];
  /** A workflow's own results. They stand at the top level too. */
  facts: Record<string, unknown>;
}

interface SubjectResult extends Pick<Subject, 'kind' | 'description' | 'id' | 'notes'> {
  base: string | null;
  head: string | null;
  branch: string | null;
  /** Present when only these paths of the change were reviewed. */
  paths?: string[];
  files: number;
  added: number;
  removed: number;
}

/** An extra round: its question and the chairman's answer. */
interface Round {
  question: string;
  by: 'chairman' | 'user';
  finding: string | null;
  answer: string | null;
}

export function resultOf(state: RunState): Result {
  const { decision, rules, lineage } = state;
  const card = decision?.card;
  const facts = decision?.facts ?? {};
  const synthesis = answeredTurns(state, 'synthesis').at(-1)?.answer;
  const caveat = caveatOf(state);
  const [reason, ...further] = state.status === 'finished' && decision ? decision.reasons : [unfinished(state)];
  const fixed = { format: 1, run: state.id, kind: state.kind, outcome: outcomeOf(state) } as const;
  const result: Result = {
    ...fixed,
    preset: rules.preset?.name ?? null,
    computed_outcome: outcomeOf({ ...state, override: null }),
    override: state.override,
    reasons: [withCaveat(caveat, reason), ...further],
    caveat,
    score: card?.total ?? null,
    grade: card?.grade ?? null,
    verdict: card?.verdict ?? null,
    consensus: card?.consensus ?? null,
    choices: (state.status === 'finished' && card?.choices) || null,
    gated: showsGate(state),
    ci: rules.ci,
    status: state.status,
    scripted: state.scripted,
    web: rules.preset?.web ?? false,
    request: state.request,
    route: rules.route?.because ?? null,
    subject: subjectResult(state.subject),
    lineage: lineage && { kind: lineage.kind, run: lineage.run },
    parent: state.parent,
    dimensions: (card?.dimensions ?? []).map(({ bySeat, setAside, ...dimension }) => ({
      ...dimension,
      by_seat: bySeat,
      set_aside: setAside,
    })),
    findings: findingResults(state),
    checks: state.checks.map(({ name, state, detail }) => ({ name, state, detail })),
    synthesis: synthesis?.summary ?? null,
    recommendations: synthesis?.recommendations ?? [],
    no_debate: whyNoDebate(state),
    rounds: roundsOf(state),
    coverage: coverageOf(state),
    quorum: quorumOf(state),
    independence: state.participants.length > 0 ? independenceOf(state) : null,
    seats: seatResults(state),
    usage: usageOf(paidTurns(state)),
    started_at: new Date(state.startedAt).toISOString(),
    duration_ms: state.endedAt === null ? null : state.workedMs,
    notices: state.notices,
    facts,
    ...state.imported?.reported,
  };
  return { ...withRealNames(result, realNamesOf(state)), ...facts, ...fixed };
}

function unfinished(state: RunState): string {
  if (state.status === 'running') return 'The run has not finished. It is still at work.';
  return `The run has not finished. \`council resume ${state.id}\` carries on.`;
}

function subjectResult({ kind, description, id, notes, snapshot, files, narrowed }: Subject): SubjectResult {
  return {
    kind,
    description,
    id,
    base: snapshot?.base ?? null,
    head: snapshot?.head ?? null,
    branch: snapshot?.branch ?? null,
    ...(narrowed && { paths: narrowed.paths }),
    files: files.length,
    added: files.reduce((sum, file) => sum + file.added, 0),
    removed: files.reduce((sum, file) => sum + file.removed, 0),
    notes,
  };
}

function roundsOf(state: RunState): Round[] {
  const questions = new Map(state.stages.flatMap(({ round, question }) => (question ? [[round, question]] : [])));
  return [...questions].map(([round, { text, by, finding }]) => ({
    question: text,
    by,
    finding,
    answer: answeredTurns(state, 'synthesis').findLast((turn) => turn.round === round)?.answer?.summary ?? null,
  }));
}
