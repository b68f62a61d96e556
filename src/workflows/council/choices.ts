import { oneLine } from '../../common/text.ts';
import type { Choices } from '../../engine/decision.ts';
import { answeredTurns } from '../../engine/queries.ts';
import type { RunState, Turn } from '../../engine/state.ts';

const LONGEST_CHOICE = 80;
const PADDING = /^(?:(?:use|choose|pick|adopt|go with|option) )?(?:(?:an?|the) )?(?=.)/;

/** How a question was answered. Null for any other subject, and where nobody chose anything. */
export function choicesOf(state: RunState): Choices | null {
  if (state.subject.kind !== 'question') return null;
  const opinions = answeredTurns(state, 'opinion');
  const members = state.participants.flatMap(({ id: seat }) => {
    const own = opinions.filter(({ participant }) => participant === seat);
    return own.length > 0 ? { seat, choice: lastChoiceIn(own) } : [];
  });
  const chairman = lastChoiceIn(answeredTurns(state, 'synthesis'));
  if (chairman === null && members.every(({ choice }) => choice === null)) return null;
  const ruling = answeredTurns(state, 'synthesis').at(-1);
  const isRuledAlike =
    ruling?.answer?.same_choice && opinions.every(({ stageIndex }) => stageIndex < ruling.stageIndex);
  return { chairman, members, split: choicesDiffer(state) && !isRuledAlike };
}

/** Whether the members' choices differ by their words. The chairman is then asked whether they do in meaning. */
export function choicesDiffer(state: RunState): boolean {
  const chosen = answeredTurns(state, 'opinion').flatMap((turn) => lastChoiceIn([turn]) ?? []);
  return chosen.some((one) => chosen.some((other) => !isSameChoice(one, other, state.request)));
}

function lastChoiceIn(turns: readonly Turn[]): string | null {
  const texts = turns.map(({ answer }) => oneLine(answer?.choice ?? '', LONGEST_CHOICE).replace(/\*\*|`|[.。]$/g, ''));
  return texts.findLast((text) => text !== '') ?? null;
}

/** Only what is surely the same, since a false agreement misleads and a false split shows itself. */
function isSameChoice(one: string, other: string, request: string): boolean {
  const [short = '', long = ''] = [one, other].map(coreOf).sort((a, b) => a.length - b.length);
  if (short === long) return true;
  // "Outbox" is "Postgres outbox" if the request has no other outbox. "Java" is not "Java EE" where it names both.
  const asked = ` ${wordsOf(request)} `;
  const isNamedOnce = asked.indexOf(` ${short} `) === asked.lastIndexOf(` ${short} `);
  const isOneOption = asked.includes(` ${long} `) && !/\b(?:not|no|or|and|without)\b/.test(long);
  return isNamedOnce && isOneOption && ` ${long} `.includes(` ${short} `);
}

/** Without its verb and article, and without what a yes or a no goes on to say. */
function coreOf(choice: string): string {
  return /^(?:yes|no)(?=[,:;]| [(–—-])/i.exec(choice)?.[0].toLowerCase() ?? wordsOf(choice).replace(PADDING, '');
}

function wordsOf(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}+#]+/gu) ?? []).join(' ');
}
