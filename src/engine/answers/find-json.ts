import { isMapping } from '../../common/json.ts';
import { findingsIn, findingsInBroken, type Written } from './find-findings.ts';
import { decoded, parseLoosely } from './loose-json.ts';
import { ANY_MARK, type Aside, asideAfter, patternOf, REASONING_MARKS } from './reasoning.ts';
import { fieldOf, keyOf } from './words.ts';

/** `findings` are all that the reply holds, even when it is no answer. */
export type Found = ({ object: Record<string, unknown> } | { problem: string }) & { findings: Written[] };

/** A reply without its reasoning. */
interface Said {
  values: unknown[];
  /** The text around the values: prose, and what does not parse. */
  rest: string;
  problem: string | null;
}

export const CUT_SHORT = 'the reply was cut short';

const ANSWER_KEYS = ['summary', 'findings', 'responses', 'scores', 'verdict'];
const ANSWER_FIELD = new RegExp(`["'](${ANSWER_KEYS.join('|')}|issues|quote|severity)["']`, 'i');
const GRAVE_IN_PROSE =
  /\bseverity[*"' ]*:[*"' ]*(critical|high)\b|^[^a-z\n]{0,12}(critical|high)( (issue|bug|finding))?(\**:|\])[* ]*(?!no\b|none|n\/a)[a-z`]/im;
const OPENING = /\{(?=\s*(?:["']\w[^"'\n]{0,80}(?:["']\s*(?::|$)|$)|\w+\s*:|\/[/*]))/;
// Bounds the work on text that is nothing but openings.
const MOST_REREAD = 2_000_000;

/** The one answer object in a reply, wherever it stands among reasoning, prose and code fences. */
export function findAnswerObject(text: string): Found {
  const { values, rest, problem } = readSaid(text);
  const answers = new Map(answersIn(values).map((answer) => [JSON.stringify(answer), answer]));
  const [object, another] = answers.values();
  const isHolder = (value: unknown): boolean => answersIn(value).length > 0;
  const own = findingsIn([...values.filter(isHolder), ...answers.values()]);
  const known = new Set(own.map((finding) => JSON.stringify(finding)));
  const strays = [...findingsIn(values.filter((value) => !isHolder(value))), ...findingsInBroken(rest)].filter(
    (finding) => !known.has(JSON.stringify(finding)),
  );
  const refuse = (why: string): Found => ({ problem: why, findings: [...own, ...strays] });
  if (text.trim() === '') return refuse('the reply was empty');
  if (problem) return refuse(problem);
  if (another) return refuse('the reply holds several answers that differ');
  if (!object) return refuse('the reply holds no JSON answer');
  if (strays.length > 0 || (own.length === 0 && GRAVE_IN_PROSE.test(rest)))
    return refuse('a finding stands outside the JSON answer');
  const isOnlyCounted = own.length === 0 && /^(true|[1-9]\d*)$/.test(JSON.stringify(fieldOf(object, 'findings') ?? 0));
  return isOnlyCounted ? refuse('`findings` must be a list') : { object, findings: own };
}

/** The answers in a value, which may wrap them. */
function answersIn(value: unknown): Record<string, unknown>[] {
  if (typeof value === 'string') return answersIn(decoded(value));
  if (!isMapping(value)) return Array.isArray(value) ? value.flatMap(answersIn) : [];
  const keys = Object.keys(value).map(keyOf);
  // A finding may have a summary too.
  const telling = keys.includes('severity') ? ANSWER_KEYS.filter((key) => key !== 'summary') : ANSWER_KEYS;
  if (keys.some((key) => telling.includes(key))) return [value];
  return keys.includes('severity') ? [] : answersIn(Object.values(value));
}

/** One pass from the left, so that a mark which an answer quotes is no mark. */
function readSaid(text: string): Said {
  let said: Said = { values: [], rest: '', problem: null };
  let allowance = text.length + MOST_REREAD;
  let from = 0;
  let aside: Aside = null;
  const next = new RegExp(`${OPENING.source}|${ANY_MARK}`, 'gi');
  for (let match = next.exec(text); match; match = next.exec(text)) {
    const before = text.slice(from, match.index);
    const closing = REASONING_MARKS.get(match[0].toLowerCase());
    if (closing) {
      const end = new RegExp(patternOf([closing]), 'gi');
      end.lastIndex = next.lastIndex;
      said.rest += before;
      aside = asideAfter(before, aside);
      if (!end.test(text)) return { ...said, problem: CUT_SHORT };
      from = next.lastIndex = end.lastIndex;
    } else if (match[0] !== '{') {
      // Some chat templates write the opening mark themselves. Within broken JSON, a mark may be quoted code.
      if (said.problem && !/^[ \r]*\n/.test(text.slice(next.lastIndex, next.lastIndex + 20))) continue;
      said = { values: [], rest: '', problem: null };
      aside = null;
      from = next.lastIndex;
    } else {
      const parsed = parseLoosely(text, match.index);
      if ('value' in parsed) {
        aside = asideAfter(before, aside);
        if (!aside) said.values.push(parsed.value);
        said.rest += before;
        from = next.lastIndex = parsed.end;
        continue;
      }
      const isCut = parsed.fault === 'cut';
      const read = text.slice(match.index, isCut ? undefined : parsed.end);
      const isAnswer = ANSWER_FIELD.test(read) || /^\{\s*summary\s*:\s*["']/.test(read);
      if (isAnswer) said.problem ??= isCut ? CUT_SHORT : `the JSON has a syntax error${placeOf(text, parsed.end)}`;
      allowance -= read.length;
      if (allowance < 0) return { ...said, problem: said.problem ?? 'the reply holds no JSON answer that can be read' };
    }
  }
  return { ...said, rest: said.rest + text.slice(from) };
}

function placeOf(text: string, end: number): string {
  return ` in or before line ${text.slice(0, end).split('\n').length}`;
}
