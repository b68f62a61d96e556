import { count, oneLine } from '../../common/text.ts';
import { shuffle } from '../../common/world.ts';
import { anonymousName } from '../../engine/member-names.ts';
import { citedHunks } from '../../engine/prompts/cited-hunks.ts';
import { findingText, proofText, responseText, sourceText } from '../../engine/prompts/finding-text.ts';
import { renderPrompt } from '../../engine/prompts/render.ts';
import { kindView, seesFiles } from '../../engine/prompts/subject-view.ts';
import { answeredTurns, membersOf } from '../../engine/queries.ts';
import type { TurnContext } from '../../engine/review/kind.ts';
import type { RunState } from '../../engine/state.ts';
import { type Finding, isOnUsersWord, otherWordings, supporters } from '../../findings/finding.ts';
import { memberRatings } from '../../findings/severity.ts';
import { mayAskAgain, mayHaveDuplicates } from './agenda.ts';
import { choicesDiffer } from './choices.ts';
import { openGaps } from './scores.ts';

/** The findings with their code, the responses and the gaps: never the whole subject again. Later rounds send only what is new. */
export function synthesisPrompt({ state, stage, participant, seat, workspace, world }: TurnContext): string {
  const before = answeredTurns(state, 'synthesis').findLast((turn) => turn.participant === participant.id);
  const heard = state.turns.filter(
    (turn) => turn.answer && turn.stage !== 'synthesis' && turn.stageIndex > (before?.stageIndex ?? -1),
  );
  const members = shuffle(membersOf(state), world);
  const nameOf = (id: string): string => anonymousName(state, id);
  const isNews = (finding: Finding): boolean =>
    finding.id === stage.question?.finding ||
    [...finding.sources, ...finding.responses].some(({ seat: id, round }) =>
      heard.some((turn) => turn.participant === id && turn.round === round),
    );
  const findings = state.findings.filter((finding) => finding.status !== 'fixed' && (!before || isNews(finding)));
  const silent = members.filter(({ id }) => !state.turns.some((turn) => turn.participant === id && turn.answer));

  const view = {
    ...kindView(state),
    again: before !== undefined,
    rebutted: answeredTurns(state, 'rebuttal').length > 0,
    persona: participant.persona,
    skeptic: state.rules.preset?.skeptic,
    mayAsk: mayAskAgain(state),
    readsFiles: seesFiles(state.subject, seat, workspace),
    question: stage.question && { text: stage.question.text, byUser: stage.question.by === 'user' },
    description: oneLine(state.subject.description),
    missing: silent.length > 0 && `${count(silent.length, 'member')} of ${members.length} gave no opinion. Say so.`,
    checks: state.checks.filter((check) => check.state !== 'passed' || state.rules.doneWhen.includes(check.name)),
    statements: members.flatMap(({ id }) =>
      heard
        .filter((turn) => turn.participant === id && turn.answer?.summary)
        .map((turn) => ({
          name: `${nameOf(id)}, ${turn.stage}`,
          summary: turn.answer?.summary,
          choice: turn.answer?.choice,
        })),
    ),
    findings: findings.map((finding) => describeFinding(finding, nameOf)).join('\n\n'),
    background: before ? [] : state.subject.background,
    hunks: before
      ? ''
      : citedHunks(
          state.subject,
          findings.filter(({ floor }) => !floor),
        ),
    choicesDiffer: choicesDiffer(state),
    mayFold: mayHaveDuplicates(state),
    hasProofs: findings.some((finding) => proofText(finding) !== ''),
    gaps: gapsView(state, nameOf),
    dimensionIds: state.rules.preset?.dimensions.map(({ id }) => id).join(', '),
  };
  return renderPrompt('synthesis', view, world);
}

function describeFinding(finding: Finding, nameOf: (id: string) => string): string {
  const members = supporters(finding).map(nameOf).sort().join(' and ') || 'a member, in cross-review';
  const raisedBy = finding.raisedBy ? 'the user' : members;
  const folded = finding.duplicateOf ? ` of ${finding.duplicateOf}, and counts again if you reject only that one` : '';
  const standing = `Status: ${finding.status}${folded}. Raised by ${finding.floor ? 'a floor check' : raisedBy}.`;
  const responses = finding.responses.map((response) =>
    responseText(response, response.byChairman ? 'The chairman' : nameOf(response.seat)),
  );
  const others = otherWordings(finding).map((source) => sourceText(source, nameOf(source.seat)));
  const held = isOnUsersWord(finding) ? ["It counts on the user's word until it is fixed."] : [];
  return [
    findingText(finding, 'excerpt'),
    standing,
    ...held,
    ...ratingsOf(finding, nameOf),
    ...others,
    ...responses,
  ].join('\n');
}

function ratingsOf(finding: Finding, nameOf: (id: string) => string): string[] {
  const ratings = memberRatings(finding);
  if (ratings.every(({ severity }) => severity === ratings[0]?.severity)) return [];
  const said = [...new Set(ratings.map(({ seat }) => seat))].map((seat) => {
    const own = new Set(ratings.filter((rating) => rating.seat === seat).map(({ severity }) => severity));
    return `${nameOf(seat)} ${[...own].join(', then ')}`;
  });
  return [`Its severity is yours to settle: ${said.sort().join('; ')}.`];
}

function gapsView(state: RunState, nameOf: (id: string) => string): object[] {
  const reasonOf = (id: string, dimension: string, score: number): string =>
    answeredTurns(state, 'opinion')
      .flatMap((turn) => (turn.participant === id ? (turn.answer?.scores ?? []) : []))
      .find((one) => one.dimension === dimension && one.score === score)?.reason ?? '';
  return openGaps(state).map(({ dimension, bySeat }) => ({
    dimension,
    guide: state.rules.preset?.dimensions.find(({ id }) => id === dimension)?.guide,
    scores: Object.entries(bySeat)
      .map(([id, score]) => `- ${nameOf(id)}: ${score}. ${oneLine(reasonOf(id, dimension, score))}`)
      .sort()
      .join('\n'),
  }));
}
