import { SEVERITIES } from '../../common/severity.ts';
import { plain } from '../../common/text.ts';

export interface SchemaNode {
  type?: string | string[];
  enum?: string[];
  anyOf?: SchemaNode[];
  items?: SchemaNode;
  properties?: Record<string, SchemaNode>;
}

const OPTIONAL_TEXTS = new Set(['summary', 'detail', 'reason', 'dimension']);
// These are matched against the subject, so they must stay as they were written.
const VERBATIM_TEXTS = new Set(['path', 'quote']);

/** Reads the forms that models really write as the schema's own: it changes spelling, never meaning. */
export function loosen(value: unknown, schema: SchemaNode, key = ''): unknown {
  const options = schema.anyOf ?? [schema];
  const types = options.flatMap(({ type }) => type ?? []);
  const node = options[0] ?? schema;
  if (value === undefined || value === null) {
    if (types.includes('null')) return null;
    if (types.includes('array')) return [];
    return OPTIONAL_TEXTS.has(key) ? '' : value;
  }
  if (Array.isArray(value)) return value.map((item) => loosen(item, node.items ?? {}, key));
  if (typeof value === 'object') return node.properties ? loosenObject(value, node.properties) : value;
  if (typeof value !== 'string') return value;
  if (types.includes('null') && value.trim() === '') return null;
  if (node.enum) return spellAs(value, node.enum);
  if (types.includes('integer')) return wholeNumberIn(value, types.includes('null'));
  if (types.includes('number')) return /^\s*\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
  return VERBATIM_TEXTS.has(key) ? value : value.split('\t').map(plain).join('\t');
}

function loosenObject(value: object, properties: Record<string, SchemaNode>): Record<string, unknown> {
  const given = new Map(Object.entries(value));
  return Object.fromEntries(Object.entries(properties).map(([key, node]) => [key, loosen(given.get(key), node, key)]));
}

function spellAs(text: string, values: string[]): string {
  const priority = /^\W*p([0-3])\W*$/i.exec(text);
  const word = (priority && SEVERITIES[Number(priority[1])]) ?? text.trim().toLowerCase().replace(/[ -]/g, '_');
  return values.find((value) => value.toLowerCase() === word) ?? text;
}

/** "12", "L12" and "12-20" all mean line 12. */
function wholeNumberIn(text: string, nullable: boolean): unknown {
  const digits = /\d+/.exec(text);
  if (digits) return Number(digits[0]);
  return nullable ? null : text;
}
