import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { closest, suggest } from '../../common/suggest.ts';
import { oneLine } from '../../common/text.ts';

type Issue = z.core.$ZodIssue;
type Shape = z.core.JSONSchema.JSONSchema;

interface Explanation {
  path: PropertyKey[];
  problem: string;
  remedy: string;
}

const KINDS: Record<string, string> = {
  array: 'a list, such as [a, b]',
  object: 'indented "key: value" lines',
  record: 'indented "key: value" lines',
  string: 'text, in quotes if it holds ": "',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
};

/** The first thing wrong with a file, in its writer's terms. */
export function explainIssue(issues: readonly Issue[], schema: z.ZodType): Explanation {
  const root = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  // A misspelt key also shows as a missing one, and is the better lead.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  if (!issue) throw new Error('A failed parse has no issue.');
  const { path } = issue;
  const shape = path.reduce(shapeBelow, root);
  const where = toDotPath(path) || 'the file';

  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const problem = `unknown key "${oneLine(key, 60)}"${path.length > 0 ? ` under ${where}` : ''}.`;
    return { path: [...path, key], problem, remedy: remedyForKey(key, shape, root) };
  }
  if (issue.code === 'invalid_key') {
    return { path, problem: `${where} is not a usable name.`, remedy: issue.issues[0]?.message ?? issue.message };
  }
  const problem =
    issue.input === undefined ? `${where} is missing.` : `${where} cannot be ${show(issue.input, where)}.`;
  return { path, problem, remedy: [remedyForValue(issue), shape.description].filter(Boolean).join('\n') };
}

function shapeBelow(shape: Shape, key: PropertyKey): Shape {
  const below = (shape.anyOf ?? [shape])
    .map((option) => option.properties?.[String(key)] ?? option.items ?? option.additionalProperties)
    .find((found) => typeof found === 'object');
  return below && !Array.isArray(below) ? below : {};
}

function remedyForKey(key: string, shape: Shape, root: Shape): string {
  const known = keysOf(shape);
  if (closest(key, known)) return suggest(key, known);
  if (keysOf(root).includes(key)) return 'It belongs at the top level: remove its indentation.';
  const home = keysOf(root).find((name) => keysOf(shapeBelow(root, name)).includes(key));
  return home ? `It belongs under "${home}:", indented.` : suggest(key, known);
}

function keysOf(shape: Shape): string[] {
  return (shape.anyOf ?? [shape]).flatMap((option) => Object.keys(option.properties ?? {}));
}

function remedyForValue(issue: Issue): string {
  switch (issue.code) {
    case 'invalid_value':
      return suggest(String(issue.input), issue.values.map(String));
    case 'invalid_type':
      return `Write ${KINDS[issue.expected] ?? issue.expected}.`;
    case 'too_small':
      if (issue.origin === 'string' && issue.minimum === 1) return 'Give it a value.';
      return `Use ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}${unitOf(issue.origin)}.`;
    case 'too_big':
      return `Use ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}${unitOf(issue.origin)}.`;
    default:
      return issue.message;
  }
}

function unitOf(origin: string): string {
  return { array: ' in the list', string: ' characters' }[origin] ?? '';
}

function show(value: unknown, where: string): string {
  // People paste a key where its variable's name belongs.
  if (/env([.[]|$)/.test(where)) return 'this value';
  return value === null ? 'empty' : oneLine(JSON.stringify(value), 60);
}
