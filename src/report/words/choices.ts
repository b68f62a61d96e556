// How a question's answer is worded, in the reports and in the room.
import type { Choices } from '../../engine/decision.ts';

/** "The members split: Gemini chose Kafka; Codex chose an outbox". Empty where none chose. */
export function membersLine({ chairman, members, split }: Choices, labelOf: (seat: string) => string): string {
  const choosers = members.filter(({ choice }) => choice !== null).length;
  if (choosers === 0) return '';
  const each = members.map(
    ({ seat, choice }) => `${labelOf(seat)} ${choice === null ? 'made no choice' : `chose ${choice}`}`,
  );
  const standing = split
    ? 'The members split: '
    : choosers === members.length && choosers > 1
      ? 'The members agree: '
      : '';
  return `${standing}${each.join('; ')}${chairman === null ? '. The chairman gave no answer' : ''}`;
}

/** The whole answer in a line, for where the outcome leads. */
export function answerLine(choices: Choices, labelOf: (seat: string) => string): string {
  const answer = choices.chairman && `The chairman's answer: ${choices.chairman}`;
  return [answer, membersLine(choices, labelOf)].filter(Boolean).join('. ');
}
