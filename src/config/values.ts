import * as z from 'zod';
import { CouncilError } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import type { SeatRef } from './config.ts';

// A model becomes a program's argument, so it never starts with a dash.
const MODEL = /^[\w@][\w@.:/+=[\]-]*$/;
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]*$/u;
const SIZE_UNITS = ['', 'k', 'm', 'g'];
const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600 };
const DAY_SECONDS = 86_400;

/** `NAME` or `NAME:MODEL`. The model may hold colons itself, as in `ollama:qwen3:8b`. */
export function parseSeatRef(text: string): SeatRef {
  const [name = '', ...rest] = text.split(':');
  const seat = name.trim().toLowerCase();
  const model = rest.join(':').trim() || null;
  if (NAME.test(seat) && (model === null || MODEL.test(model))) return { seat, model };
  throw new CouncilError(
    `"${oneLine(text, 60)}" does not name a seat.`,
    'Write NAME or NAME:MODEL, as in claude:opus.',
  );
}

/** Bytes, from `500000`, `300kb` or `1.5 MB`. A kilobyte is 1,024 bytes. */
export function parseSize(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) *(?:([kmg])i?)?b?$/.exec(text.trim().toLowerCase()) ?? [];
  const bytes = Math.floor(Number(amount) * 1024 ** SIZE_UNITS.indexOf(unit));
  if (bytes > 0) return bytes;
  throw new CouncilError(`"${oneLine(text, 60)}" is not a size.`, 'Write a size such as 500KB or 5MB.');
}

export const textValue = z.string().trim().min(1);

export const nameValue = textValue.toLowerCase().regex(NAME, 'Use letters, digits, "-" and "_".');

export const modelValue = textValue.regex(MODEL, 'Write the name of a model, without spaces.');

export const seatValue = parsedWith(parseSeatRef);

export const sizeValue = parsedWith(parseSize).meta({ type: ['string', 'integer'] });

/** Seconds, also written `90s` or `15m`. */
export const secondsValue = z.preprocess((value) => {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) *(s|m|h)(?:ec|in)?$/.exec(String(value).toLowerCase()) ?? [];
  return amount ? Number(amount) * (UNIT_SECONDS[unit] ?? 1) : value;
}, z.number().positive().max(DAY_SECONDS));

/** A list whose entries hold no comma, so that `a, b` can only mean two of them. */
export function commaList<T extends z.ZodType>(list: T): z.ZodType<z.output<T>> {
  const split = (text: string): string[] => text.split(',').filter((entry) => entry.trim());
  return z.preprocess((value) => (typeof value === 'string' ? split(value) : value), list);
}

function parsedWith<T>(parse: (text: string) => T): z.ZodType<T> {
  return z.string().transform((input, context) => {
    try {
      return parse(input);
    } catch (error) {
      if (!(error instanceof CouncilError)) throw error;
      context.issues.push({ code: 'custom', input, message: error.remedy });
      return z.NEVER;
    }
  });
}
