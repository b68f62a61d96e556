import { isMapping, parseJson } from '../../common/json.ts';

export type Found = { object: Record<string, unknown> } | { problem: string };

const ANSWER_KEYS = ['summary', 'findings', 'responses', 'scores', 'verdict'];
const OPENS_ANSWER = new RegExp(`^\\{\\s*"(${ANSWER_KEYS.join('|')})"`);
// Bounds the work on text that is nothing but opening braces.
const MOST_UNCLOSED = 20;

/** The one answer object in a reply, wherever it stands among prose and code fences. Nothing is mended. */
export function findAnswerObject(text: string): Found {
  if (text.trim() === '') return { problem: 'the reply was empty' };
  const answers = new Map<string, Record<string, unknown>>();
  const opening = /\{\s*"/g;
  let unclosed = 0;
  for (let match = opening.exec(text); match && unclosed < MOST_UNCLOSED; match = opening.exec(text)) {
    const end = endOfObject(text, match.index);
    const source = text.slice(match.index, end ?? match.index + 100);
    const parsed = end === null ? null : parseJson(source);
    const object = isMapping(parsed) ? parsed : null;
    if (object === null && OPENS_ANSWER.test(source)) {
      return { problem: end === null ? 'the JSON was cut short' : 'the JSON has a syntax error' };
    }
    if (object && ANSWER_KEYS.some((key) => key in object)) answers.set(JSON.stringify(object), object);
    if (end === null) unclosed += 1;
    else opening.lastIndex = end;
  }
  const [object, another] = answers.values();
  if (another) return { problem: 'the reply holds several answers that differ' };
  return object ? { object } : { problem: 'the reply holds no JSON answer' };
}

function endOfObject(text: string, start: number): number | null {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index += 1) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === '\\' ? 1 : 0;
    else if (character === '{') depth += 1;
    else if (character === '}' && --depth === 0) return index + 1;
  }
  return null;
}
