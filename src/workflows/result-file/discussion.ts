// What a result tells of its seats, as the events that the room draws.
import type { Answer } from '../../engine/answers/answer.ts';
import type { DurableEvent, Participant, Stage } from '../../engine/events.ts';
import type { Claim, Finding, Reply } from '../../findings/finding.ts';
import type { FileResult } from './schema.ts';

type Seat = FileResult['seats'][number];

export function discussionOf(result: FileResult, findings: readonly Finding[]): DurableEvent[] {
  const isAsked = ({ state }: Seat): boolean => state !== 'not_asked';
  const members = result.seats.filter((seat) => seat.role === 'member' && isAsked(seat));
  const debaters = members.filter((seat) => repliesOf(seat, findings, 1).length > 0);
  const stages: [Stage, Seat[]][] = [
    [{ name: result.kind === 'council' ? 'opinion' : result.kind, round: 0 }, members],
    [{ name: 'rebuttal', round: 1 }, debaters],
    [{ name: 'synthesis', round: 1 }, result.seats.filter((seat) => seat.role === 'chairman' && isAsked(seat))],
  ];
  return [
    { type: 'seated', participants: result.seats.map(participantOf) },
    ...stages
      .filter(([, seats]) => seats.length > 0)
      .flatMap(([stage, seats]): DurableEvent[] => [
        { type: 'stage-started', stage },
        ...seats.flatMap((seat) => turnOf(seat, stage, answerOf(seat, stage, result, findings))),
        { type: 'stage-ended', findings: [] },
      ]),
  ];
}

function participantOf({
  name,
  label,
  vendor,
  model,
  role,
  persona,
  weight,
  searches,
  replaced_by,
}: Seat): Participant {
  const seat = { id: name, seat: name, label, vendor, model, role, weight, searches };
  return { ...seat, persona: { title: persona, brief: '' }, named: false, replacedBy: replaced_by };
}

function turnOf(seat: Seat, { name: stage, round }: Stage, answer: Answer): DurableEvent[] {
  const turn = { participant: seat.name, stage, round, shard: 0, attempt: 0 };
  const facts = {
    turn,
    raw: '',
    model: seat.model,
    payer: seat.payer,
    usage: stage === 'rebuttal' ? null : seat.usage,
  };
  const started: DurableEvent = { type: 'turn-started', turn, prompt: '' };
  if (seat.state !== 'failed' || !seat.failure) return [started, { type: 'turn-answered', ...facts, answer }];
  const { kind, cause, remedy } = seat.failure;
  return [started, { type: 'turn-failed', ...facts, failure: { kind, detail: cause.replace(/^.*?: /, ''), remedy } }];
}

function answerOf(seat: Seat, { name, round }: Stage, result: FileResult, findings: readonly Finding[]): Answer {
  const responses = repliesOf(seat, findings, round);
  const empty = { summary: '', findings: [], responses, scores: [], verdict: null, question: null };
  if (name === 'synthesis')
    return { ...empty, summary: result.synthesis ?? '', recommendations: result.recommendations };
  if (round > 0) return empty;
  const scores = result.dimensions.flatMap(({ id: dimension, by_seat }) =>
    Object.entries(by_seat).flatMap(([by, score]) => (by === seat.name ? { dimension, reason: '', score } : [])),
  );
  return { ...empty, summary: seat.summary ?? '', findings: claimsOf(seat, findings), scores };
}

function claimsOf({ name }: Seat, findings: readonly Finding[]): Claim[] {
  return findings
    .flatMap(({ sources }) => sources.filter(({ seat, round, carried }) => seat === name && round === 0 && !carried))
    .sort((a, b) => a.shard - b.shard || a.index - b.index)
    .map(({ title, detail, dimension, severity, fix, rubricId, evidence: { path, line, quote } }) => {
      return { title, detail, dimension, severity, fix, rubric_id: rubricId, path, line, quote };
    });
}

/** Those of later rounds count as the first one's. */
function repliesOf({ name }: Seat, findings: readonly Finding[], round: number): Reply[] {
  return findings.flatMap(({ id, responses }) =>
    responses
      .filter((response) => response.seat === name && !response.carried && Math.min(response.round, 1) === round)
      .map(({ stance, reason, severity, evidence }) => {
        const { path = null, line = null, quote = null } = evidence ?? {};
        return { finding: id, stance, reason, severity, path, line, quote };
      }),
  );
}
