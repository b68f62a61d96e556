import type * as z from 'zod';
import { isMapping } from '../../common/json.ts';

const MAX_PASSES = 8;
const TRUTH = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

/**
 * Parses content as people write it: where the schema objects to a value that can only mean one thing, that is read.
 * So no schema has to spell out letter case, lone values for lists or keys left empty.
 */
export function parseLeniently<T>(schema: z.ZodType<T>, content: unknown): z.ZodSafeParseResult<T> {
  const file = { content };
  for (let pass = 1; ; pass++) {
    // A schema is used once or twice, which never repays compiling it.
    const result = schema.safeParse(file.content, { reportInput: true, jitless: true });
    if (result.success || pass === MAX_PASSES) return result;
    if (!result.error.issues.map((issue) => mend(file, issue)).includes(true)) return result;
  }
}

function mend(file: { content: unknown }, issue: z.core.$ZodIssue): boolean {
  const path = ['content', ...issue.path];
  const holder = path.slice(0, -1).reduce<unknown>((value, key) => Object(value)[key], file);
  if (typeof holder !== 'object' || holder === null) return false;
  const key = path.at(-1) ?? 'content';
  const value: unknown = Reflect.get(holder, key);

  if (value === null && holder !== file && isMapping(holder)) return Reflect.deleteProperty(holder, key);
  const meant = meaningOf(value, issue);
  return meant !== undefined && meant !== value && Reflect.set(holder, key, meant);
}

function meaningOf(value: unknown, issue: z.core.$ZodIssue): unknown {
  const word = typeof value === 'string' ? value.trim().toLowerCase() : null;
  if (issue.code === 'invalid_value') return issue.values.find((allowed) => String(allowed).toLowerCase() === word);
  if (issue.code !== 'invalid_type') return undefined;
  switch (issue.expected) {
    case 'array':
      if (value === null) return [];
      return word === null ? undefined : [value];
    case 'object':
    case 'record':
      return value === null ? {} : undefined;
    case 'string':
      return typeof value === 'number' || typeof value === 'boolean' ? String(value) : undefined;
    case 'number':
      return word && /^-?\d+(\.\d+)?$/.test(word) ? Number(word) : undefined;
    case 'boolean':
      return TRUTH.get(word ?? '');
    default:
      return undefined;
  }
}
