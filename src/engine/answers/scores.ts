import { isMapping } from '../../common/json.ts';
import { isAtLeast } from '../../common/severity.ts';
import type { Answer } from './answer.ts';
import { decoded } from './loose-json.ts';
import { fieldOf } from './words.ts';

const SCORE = /^\s*(\d+(?:[.,]\d+)?)\s*(?:(%)|(?:\/|out of|of)\s*(\d+))?\s*$/i;
const FEWEST_TO_TELL = 3;

/** Scores as a list, also from `{"security": 90}`. One that names its scale, as "8/10" does, is put on ours. */
export function listScores(written: unknown): { scores: unknown; namesScale: boolean } {
  const given = typeof written === 'string' ? (decoded(written) ?? written) : written;
  const entries =
    isMapping(given) && fieldOf(given, 'dimension') === undefined
      ? Object.entries(given).map(([dimension, score]) => ({ dimension, ...(isMapping(score) ? score : { score }) }))
      : [given ?? []].flat();
  const read = entries.map((entry: unknown) => {
    if (!isMapping(entry)) return { entry, isNamed: false };
    const [, number, percent, outOf] = SCORE.exec(String(fieldOf(entry, 'score'))) ?? [];
    if (number === undefined) return { entry, isNamed: false };
    const top = percent ? 100 : Number(outOf ?? fieldOf(entry, 'max') ?? fieldOf(entry, 'out_of'));
    const score = scaled(Number(number.replace(',', '.')), top || 100);
    const [dimension, reason] = [fieldOf(entry, 'dimension') ?? fieldOf(entry, 'name'), fieldOf(entry, 'reason')];
    return { entry: { dimension, reason, score }, isNamed: top > 0 };
  });
  return { scores: read.map(({ entry }) => entry), namesScale: read.every(({ isNamed }) => isNamed) };
}

/** The answer with its scores out of 100. Null where they may be out of 10 or 5 as well as very low. */
export function onOurScale<T extends Answer>(answer: T, isLastTry: boolean): T | null {
  const { scores, findings, responses, recommendations = [] } = answer;
  const values = scores.map(({ score }) => score);
  const highest = values.reduce((most, value) => Math.max(most, value), 0);
  if (highest === 0 || highest > 10) return answer;
  const outOf = (top: number): T => ({
    ...answer,
    scores: scores.map((one) => ({ ...one, score: scaled(one.score, top) })),
  });
  if (highest <= 1 && values.some((value) => value % 1 > 0)) return outOf(1);

  // A later stage scores only what is in dispute, which may well be dreadful.
  const isPartial = values.length < FEWEST_TO_TELL || responses.length + recommendations.length > 0;
  // Whoever means "dreadful, out of 100" writes 0, 5 or 10, and never a 7 or a 9.
  const isOutOfTen = values.some((value) => value > 5 && value < 10);
  if (isPartial) return isOutOfTen && !isLastTry ? null : answer;
  if (isOutOfTen) return outOf(10);
  return isLastTry && findings.some(({ severity }) => isAtLeast(severity, 'high')) ? answer : null;
}

function scaled(score: number, top: number): number {
  return top === 100 ? score : Math.round((score * 1000) / top) / 10;
}
