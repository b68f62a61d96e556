import { type Node, type ParseError, parseTree } from 'jsonc-parser';

/** `end` is where reading stopped. */
export type Parsed = ({ value: unknown } | { fault: 'cut' | 'syntax' }) & { end: number };

const STRING = /"[^"\\]*(?:\\[^][^"\\]*)*"|'[^'\\]*(?:\\[^][^'\\]*)*'/;
const GAP = /\s+|(?:\/\/|#).*|\/\*[^]*?\*\//;
const BARE_KEY = /[a-z_]\w*(?=\s*:)/;
const LITERAL = /(?:true|false|null|none)\b/;
const OTHER = /-?\d[\d.e+-]*|[{}[\],:]/;
const TOKEN = new RegExp([STRING, GAP, BARE_KEY, LITERAL, OTHER].map(({ source }) => `(${source})`).join('|'), 'iy');
const UNFINISHED = /["']|\/\*|[\w/-]*\s*$/y;
const DEEPEST = 50;

/**
 * The object or list that starts at `start`, in JSON or a spelling of it that has one meaning: comments, a comma too
 * many or missing at a line's end, single quotes, bare keys, Python's literals. A repairing library would also guess
 * where a string or a cut answer ends, and so lose findings.
 */
export function parseLoosely(text: string, start = 0): Parsed {
  let json = '';
  let depth = 0;
  for (let end = start; ; ) {
    TOKEN.lastIndex = UNFINISHED.lastIndex = end;
    const [token, string, gap, key, literal] = TOKEN.exec(text) ?? [];
    if (token === undefined) return { fault: UNFINISHED.test(text) ? 'cut' : 'syntax', end };
    end += token.length;
    if (string) json += JSON.stringify(unescaped(string.slice(1, -1)));
    else if (gap) json += gap.includes('\n') ? '\n' : ' ';
    else if (key) json += `"${key}"`;
    else json += literal ? literal.toLowerCase().replace('none', 'null') : token;
    if (token === '{' || token === '[') depth += 1;
    if (token === '}' || token === ']') depth -= 1;
    if (depth > DEEPEST) return { fault: 'syntax', end };
    if (depth <= 0) return { ...parseStrictly(json), end };
  }
}

/** The object or list that a string holds, as a tool call's arguments often do. */
export function decoded(text: string): unknown {
  const parsed = /^[[{]/.test(text) ? parseLoosely(text) : null;
  return parsed && 'value' in parsed && parsed.end === text.trimEnd().length ? parsed.value : undefined;
}

/** What a string's inside means. A backslash that escapes nothing, as in `\d`, stays. */
export function unescaped(inside: string): string {
  return inside.replace(/\\(?:u[\da-fA-F]{4}|["'\\/bfnrt])/g, (escape) =>
    escape === "\\'" ? "'" : JSON.parse(`"${escape}"`),
  );
}

function parseStrictly(json: string): { value: unknown } | { fault: 'syntax' } {
  // No string holds a raw line break any more, so this reaches none.
  const separated = json.replace(/(?<=["\w}\]])[ \n]*\n *(?=["{])/g, ',');
  const errors: ParseError[] = [];
  const tree = parseTree(separated, errors, { allowTrailingComma: true });
  return tree && errors.length === 0 ? { value: valueOf(tree) } : { fault: 'syntax' };
}

/** A key that is given again gets a space and a number, as `JSON.parse` would keep only its last value. */
function valueOf({ type, value, children = [] }: Node): unknown {
  if (type === 'array') return children.map(valueOf);
  if (type !== 'object') return value;
  const entries = new Map<string, unknown>();
  for (const [key, given] of children.map((property) => property.children?.map(valueOf) ?? [])) {
    entries.set(entries.has(String(key)) ? `${String(key)} ${entries.size}` : String(key), given);
  }
  return Object.fromEntries(entries);
}
