// How every report words a run. These are plain strings that may hold untrusted text: each format escapes them.

import { count, oneLine } from '../../common/text.ts';
import { withCaveat } from '../../engine/coverage.ts';
import { leadingWord, listedFacts, type Outcome, ownVerdict, toneOfVerdict } from '../../engine/decision.ts';
import type { Independence } from '../../engine/queries.ts';
import { isSetAside } from '../../findings/finding.ts';
import type { Usage, Wait } from '../../seats/seat.ts';
import type { Result } from '../result/result.ts';
import type { SeatResult } from '../result/seats.ts';
import { answerLine, membersLine } from './choices.ts';

export const SCRIPTED = 'Demo: the voices are scripted. The checks and the verdicts are real.';

type Dimension = Result['dimensions'][number];

const INDEPENDENCE: Record<Independence, string> = {
  cross_vendor: 'different vendors',
  cross_family: 'one vendor, different models',
  same_model: 'one model, so not independent',
  unknown: 'vendors not known',
};

/** What the report leads with. `outcome` gives its colour, and is null where a verdict leads and there is no gate. */
export function headline(result: Result): { word: string; outcome: Outcome | null; reasons: string[] } {
  const { outcome, override, choices, seats, caveat } = result;
  const label = (seat: string): string => labelOf(result, seat);
  const answer = choices ? [answerLine(choices, label)] : [];
  // A seat's failure is told with the seats.
  const isTold = (reason: string): boolean => seats.some(({ failure }) => failure && reason.includes(failure.remedy));
  const reasons = result.reasons.filter((reason, index) => index === 0 || !isTold(reason));
  if (override && result.status === 'finished') {
    const computed = `Computed: ${result.computed_outcome.toUpperCase()}. ${reasons.join('; ').replace(caveat ? `${caveat}. ` : '', '')}`;
    return {
      word: outcome.toUpperCase(),
      outcome,
      reasons: [withCaveat(caveat, `Overridden by ${override.by}: ${override.reason}`), computed, ...answer],
    };
  }
  const own = result.status === 'finished' && ownVerdict(result.facts);
  if (own) return { word: own, outcome: toneOfVerdict(outcome), reasons };
  const word = leadingWord(result);
  if (result.gated || word === null || outcome === 'inconclusive' || result.quorum?.met === false)
    return { word: outcome.toUpperCase(), outcome, reasons: [...reasons, ...answer] };
  return {
    word,
    outcome: null,
    reasons: [caveat, choices && membersLine(choices, label)].flatMap((line) => line || []),
  };
}

/** "Score 74 · grade C · moderate consensus", or a workflow's own facts. */
export function standing(result: Result): string {
  const { score, grade, verdict, consensus } = result;
  const facts = listedFacts(result.facts).map(([name, value]) => `${name.replaceAll('_', ' ')} ${value}`);
  if (score === null || result.status !== 'finished') return dotted(facts);
  // A grade or a verdict would read as the result of a review that did not take place.
  if (result.quorum?.met === false) return `Score ${points(score)}, without a quorum`;
  // Members that split have scored different things, and a band such as Agree may contradict the answer.
  if (result.choices) return result.choices.split ? '' : `Score ${points(score)}`;
  return dotted([
    `Score ${points(score)}`,
    // A preset's own bands need not follow the letters: 65 is Buy, and a D.
    verdict === grade && `grade ${grade}`,
    verdict !== grade && result.outcome !== 'inconclusive' && verdict !== headline(result).word && verdict,
    consensus && `${consensus.toLowerCase()} consensus`,
    ...facts,
  ]);
}

/** What was reviewed, under which rules and when, as labelled rows. */
export function context(result: Result): [string, string][] {
  const { subject, lineage, seats } = result;
  const searchers = [true, false].map((could) => {
    const names = seats.filter(({ searches }) => searches === could).map(({ label }) => label);
    return names.length > 0 && `${names.join(', ')} ${could ? 'could' : 'could not'} search the web`;
  });
  const rows: [string, string | null | false][] = [
    ['Request', result.request],
    ['Reviewed', subject.kind !== 'question' && subjectLine(result)],
    ['Preset', result.preset && dotted([result.preset, result.route && `chosen by ${result.route}`])],
    ['As of', result.web && dotted([result.started_at.slice(0, 10), ...searchers])],
    ['Reused', lineage?.kind === 'reused' && `run ${lineage.run}, as nothing changed; --fresh asks again`],
    ['Since', lineage?.kind === 'incremental' && `run ${lineage.run}: ${historyTally(result)}`],
    ['Debate', result.no_debate],
    ...[...subject.notes, ...result.notices].flatMap((note) =>
      note.split('\n').map((line, index): [string, string] => [index === 0 ? 'Note' : '', line]),
    ),
  ];
  return rows.filter((row): row is [string, string] => Boolean(row[1]));
}

export function subjectLine({ subject }: Result): string {
  if (subject.files === 0) return subject.description;
  const size = subject.kind === 'documents' ? count(subject.added, 'line') : `+${subject.added} −${subject.removed}`;
  return dotted([subject.description, count(subject.files, 'file'), size]);
}

export function quorumLine({ quorum, independence, seats }: Result): string {
  const spoke = seats.filter(({ role, state }) => role === 'member' && ['answered', 'partial'].includes(state));
  return dotted([
    quorum && `${quorum.answered} of ${count(quorum.members, 'member')} answered`,
    quorum && `quorum of ${quorum.needed} ${quorum.met ? 'met' : 'not met'}`,
    independence && spoke.length > 0 && INDEPENDENCE[independence],
  ]);
}

export function roleOf({ role, persona, weight }: SeatResult): string {
  return role === 'member' ? `${persona}${weight > 1 ? ` ×${weight}` : ''}` : role;
}

export function seatFacts(seat: SeatResult): string {
  if (seat.state === 'not_asked' || seat.state === 'unfinished')
    return dotted([seat.model, seat.state.replace('_', ' ')]);
  return dotted([seat.model, duration(seat.duration_ms), spending(seat.usage), seat.payer]);
}

export function causeOf({ failure, replaced_by }: SeatResult, result: Result): string {
  const stage = failure && result.kind === 'council' && failure.stage !== 'opinion' ? ` (in the ${failure.stage})` : '';
  return `${failure?.cause}${stage}${replaced_by ? `; ${labelOf(result, replaced_by)} took over` : ''}`;
}

/** The members that have a column in the score card. */
export function scorersOf({ dimensions, seats }: Result): SeatResult[] {
  return seats.filter(({ name }) => dimensions.some(({ by_seat }) => name in by_seat));
}

export function dimensionName({ id }: Dimension): string {
  return id.replaceAll('_', ' ');
}

/** A score that was set aside stands in brackets. */
export function seatScore({ by_seat, set_aside }: Dimension, seat: string): string {
  return set_aside.includes(seat) ? `(${points(by_seat[seat])})` : points(by_seat[seat]);
}

/** Extra rounds. The latest answer is the synthesis itself; an earlier one is kept only where the user asked. */
export function shownRounds({ rounds, synthesis }: Result): { title: string; question: string; answer: string }[] {
  return rounds.map(({ by, finding, question, answer }) => ({
    title: `${by === 'user' ? 'Your' : "The chairman's"} question${finding ? ` on ${finding}` : ''}`,
    question,
    answer: answer === synthesis || by === 'chairman' ? '' : (answer ?? 'The chairman gave no answer.'),
  }));
}

export function checkLine({ name, state, detail }: Result['checks'][number]): string {
  return `${name}: ${state.replace('_', ' ')}${state !== 'passed' && detail ? ` (${oneLine(detail, 200)})` : ''}`;
}

export function noSynthesis({ seats }: Result): string {
  const failed = seats.some(({ role, failure }) => role === 'chairman' && failure);
  return `No synthesis: the chairman ${failed ? 'gave no answer' : 'was not asked'}.`;
}

/** Members' own words are shown where nothing else sums them up, and where there is no code to point at. */
export function shownOpinions({ seats, synthesis, subject }: Result): SeatResult[] {
  return synthesis === null || subject.kind === 'question' ? seats.filter(({ summary }) => summary) : [];
}

/** Skipped files by reason, with long lists cut short. */
export function skippedGroups({ coverage }: Result): [string, string][] {
  const groups = new Map<string, string[]>();
  for (const { reason } of coverage.skipped) groups.set(reason, []);
  for (const { path, reason } of coverage.skipped) groups.get(reason)?.push(path);
  return [...groups].map(([reason, paths]) => [
    reason,
    paths.slice(0, 10).join(', ') + (paths.length > 10 ? ` and ${paths.length - 10} more` : ''),
  ]);
}

export function footer(result: Result): string {
  return dotted([`Run ${result.run}`, timeAndSpending(result)]);
}

export function timeAndSpending({ duration_ms, usage }: Result): string {
  return dotted([duration_ms !== null && duration(duration_ms), spending(usage)]);
}

export function labelOf({ seats }: Result, name: string): string {
  return seats.find((seat) => seat.name === name)?.label ?? name;
}

/** Rounded down, so that 69.96 is never shown as the 70 that it missed. */
export function points(score: number | null | undefined): string {
  return typeof score === 'number' ? String(Math.floor(score * 10 + 1e-6) / 10) : '–';
}

export function duration(ms: number): string {
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  return minutes === 0 ? `${seconds}s` : `${minutes}m ${seconds % 60}s`;
}

/** "queued for its server", or "retrying in 10s". */
export function describeWait(wait: Wait, now: number): string {
  if (wait.why === 'queued') return 'queued for its server';
  const seconds = Math.max(1, Math.ceil((wait.until - now) / 1000));
  return `retrying in ${seconds < 10 ? `${seconds}s` : duration(seconds * 1000)}`;
}

export function compact(amount: number): string {
  if (amount < 1000) return String(amount);
  return amount < 999_950 ? `${(amount / 1000).toFixed(1)}k` : `${(amount / 1e6).toFixed(1)}M`;
}

export function dotted(parts: readonly (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** "12.4k tokens · $0.31", as far as they are known. */
export function spending({ input, output, cost }: Usage): string {
  return dotted([input + output > 0 && `${compact(input + output)} tokens`, cost ? `$${cost.toFixed(2)}` : null]);
}

function historyTally({ findings }: Result): string {
  const tally = (history: string): number =>
    findings.filter((finding) => finding.history === history && !finding.duplicate_of).length;
  const closed = findings.filter(({ history, status }) => history === 'open' && isSetAside(status)).length;
  return `${tally('new')} new, ${tally('open') - closed} still open, ${tally('fixed')} fixed${closed > 0 ? `, ${closed} refuted or dismissed` : ''}`;
}
