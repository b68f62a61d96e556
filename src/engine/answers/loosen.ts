import { isMapping, parseJson } from '../../common/json.ts';
import { plain } from '../../common/text.ts';
import { decoded } from './loose-json.ts';
import { fieldOf, keyOf, saysNothing, severityOf } from './words.ts';

export interface SchemaNode {
  type?: string | string[];
  enum?: string[];
  anyOf?: SchemaNode[];
  items?: SchemaNode;
  properties?: Record<string, SchemaNode>;
}

const OPTIONAL_TEXTS = new Set(['summary', 'detail', 'reason', 'dimension']);
// These are matched against the subject, or run, so they must stay as they were written.
const VERBATIM_TEXTS = new Set(['path', 'quote', 'content', 'command']);
const STANCES = new Map(
  Object.entries({
    agree: 'agreed agrees confirm confirmed uphold upheld',
    dispute: 'disputed disputes disagree refute refuted',
    withdraw: 'withdrawn retract retracted',
    unsure: 'uncertain undecided',
  }).flatMap(([stance, words]) => words.split(' ').map((word) => [word, stance] as const)),
);

/** Reads the forms that models really write as the schema's own: it changes spelling, never meaning. */
export function loosen(value: unknown, schema: SchemaNode, key = ''): unknown {
  const options = schema.anyOf ?? [schema];
  const types = options.flatMap(({ type }) => type ?? []);
  const node = options[0] ?? schema;
  const isBlank = typeof value === 'string' && (node.enum || node.items ? saysNothing(value) : value.trim() === '');
  if (value === undefined || value === null || isBlank) {
    if (types.includes('null')) return null;
    if (node.items) return [];
    return OPTIONAL_TEXTS.has(key) ? '' : value;
  }
  if (node.items) return listOf(value).map((item) => loosen(item, node.items ?? {}, key));
  if (node.properties) return isMapping(value) ? loosenObject(value, node.properties) : value;
  if (types.includes('integer') && types.includes('null')) return wholeNumberIn(JSON.stringify(value));
  const text = types.includes('string') ? textOf(value, key) : value;
  if (typeof text !== 'string') return text;
  if (node.enum) return spellAs(text, node.enum, key);
  if (types.includes('integer')) return wholeNumberIn(text) ?? text;
  if (types.includes('boolean')) return parseJson(text.toLowerCase()) ?? text;
  return VERBATIM_TEXTS.has(key) ? text : text.split('\t').map(plain).join('\t');
}

function loosenObject(value: object, properties: Record<string, SchemaNode>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(properties).map(([key, node]) => [key, loosen(fieldOf(value, key), node, key)]),
  );
}

/** One entry may stand for its list. */
function listOf(value: unknown): unknown[] {
  return [typeof value === 'string' ? (decoded(value) ?? value) : value].flat();
}

/** Lines may come as a list, and a remedy as an object. */
function textOf(value: unknown, key: string): unknown {
  if (typeof value === 'number') return String(value);
  if (Array.isArray(value) && value.every((line) => typeof line === 'string')) return value.join('\n');
  return typeof value === 'object' && (key === 'fix' || OPTIONAL_TEXTS.has(key)) ? JSON.stringify(value) : value;
}

function spellAs(text: string, values: string[], key: string): string {
  if (key === 'severity') return severityOf(text) ?? text;
  const word = keyOf(text);
  return values.find((value) => keyOf(value) === word || value === STANCES.get(word)) ?? text;
}

/** "12", "L12", "12-20" and [12, 20] all mean line 12. */
function wholeNumberIn(text: string): number | null {
  const number = Number(/\d+/.exec(text)?.[0]);
  return Number.isSafeInteger(number) ? number : null;
}
