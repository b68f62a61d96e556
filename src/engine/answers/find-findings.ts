import { isMapping } from '../../common/json.ts';
import { oneLine } from '../../common/text.ts';
import { decoded, unescaped } from './loose-json.ts';
import { fieldOf, keyOf, saysNothing, severityOf } from './words.ts';

/** A finding as it was written: nothing has checked its form. */
export type Written = Record<string, unknown>;

/** What the keys above an entry say of it. */
interface Heading {
  /** Among findings every entry is one; among remarks, those that cite code. */
  among?: 'findings' | 'remarks';
  severity?: string;
  path?: string;
}

const FINDINGS = /(findings?|issues?|problems|bugs|defects|vulnerabilities|violations|blockers|concerns)$/;
const REMARKS = /(comments|notes|suggestions|observations|remarks|feedback|risks|warnings|errors|nits|items)$/;
const SETTLED = /^((resolved|fixed|dismissed|withdrawn|refuted|rejected)(findings|issues)?|falsepositives|nonissues)$/;
const CODE_KEY = /quote|pattern|snippet|code|evidence/i;
const FIELD = /(?:^|[,\n])[ \t]*["']?(\w+)["']\s*:/;

/** Every finding in a value, under whatever key, wrapper or grouping. */
export function findingsIn(value: unknown): Written[] {
  return [...new Map(collect(value, {}).map((finding) => [JSON.stringify(finding), finding])).values()];
}

/** The findings in text that does not parse, field by field. They tell what a seat raised, and never make an answer. */
export function findingsInBroken(text: string): Written[] {
  return text.split(/\{\s*(?=["'])/).flatMap((piece) => {
    if (!/severity|priority/i.test(piece)) return [];
    const [, ...parts] = piece.split(FIELD);
    const fields = parts.flatMap((key, index) => (index % 2 === 0 ? [[key, brokenValue(parts[index + 1] ?? '')]] : []));
    return findingsIn(Object.fromEntries(fields));
  });
}

function brokenValue(text: string): string | null {
  const [, , inside] = /^\s*(["'])([^]*?)\1\s*(?:,\s*)?(?:$|\}\s*(?:[,\]]|$)|["']\w*$)/.exec(text) ?? [];
  return inside === undefined ? (/^\s*(\d+)/.exec(text)?.[1] ?? null) : unescaped(inside);
}

function collect(value: unknown, heading: Heading): Written[] {
  if (Array.isArray(value)) return value.flatMap((item) => collect(item, heading));
  if (typeof value === 'string') {
    if (heading.among !== 'findings' || saysNothing(value)) return [];
    const encoded = decoded(value);
    return encoded ? collect(encoded, heading) : [spellOut({ detail: value }, heading)];
  }
  if (!isMapping(value)) return [];
  const own = isFinding(value, heading) ? [spellOut(value, heading)] : [];
  const path = fieldOf(value, 'path');
  const above = own.length > 0 ? {} : { ...heading, ...(typeof path === 'string' && { path }) };
  const nested = Object.entries(value).flatMap(([key, inner]) => {
    // A script's fixtures may look like anything.
    if (SETTLED.test(keyOf(key)) || keyOf(key) === 'proof') return [];
    if (typeof inner !== 'string' || (own.length === 0 && isListKey(key))) return collect(inner, headingOf(key, above));
    return own.length > 0 || CODE_KEY.test(key) ? [] : collect(decoded(inner), {});
  });
  // An entry that cannot be made out is still an entry, and fails the form.
  const isUnclear = heading.among === 'findings' && !Object.keys(value).some((key) => headingOf(key, {}).among);
  const says = Object.values(value).some((inner) => typeof inner === 'string' && !saysNothing(inner));
  return own.length + nested.length === 0 && isUnclear && says ? [value] : [...own, ...nested];
}

/** `finding: "F1"` is a field, and `issues: "It leaks"` a list of one. */
function isListKey(key: string): boolean {
  return FINDINGS.test(keyOf(key)) && keyOf(key).endsWith('s');
}

function headingOf(key: string, above: Heading): Heading {
  const among = FINDINGS.test(keyOf(key)) ? 'findings' : REMARKS.test(keyOf(key)) ? 'remarks' : undefined;
  const severity = severityOf(key.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/^blockers$/i, 'blocker'));
  if (severity) return { ...above, among: among ?? above.among, severity };
  if (above.among && /^\S*[./]\S+$/.test(key)) return { ...above, path: key };
  return { ...above, among: among ?? above.among };
}

function isFinding(entry: Written, { among, severity }: Heading): boolean {
  const has = (...keys: string[]): boolean => keys.some((key) => fieldOf(entry, key) !== undefined);
  const keys = Object.keys(entry).map(keyOf);
  const cites = has('line', 'quote', 'location');
  if (among === 'findings') return cites || (has('title', 'detail') && (has('severity') || !isGroup(entry)));
  // A response has a severity too.
  if (!has('title', 'detail') || has('stance')) return false;
  if (!cites) return keys.includes('severity') && (has('path') || !keys.includes('summary'));
  const isWhole = ['title', 'path', 'quote'].every((key) => has(key));
  return isWhole || among === 'remarks' || severity !== undefined || has('severity');
}

function isGroup(entry: Written): boolean {
  return Object.values(entry).some((inner) => Array.isArray(inner) && inner.some(isMapping));
}

/** Adds what a heading, a `location` or the first line of the detail gives. */
function spellOut(entry: Written, { severity, path }: Heading): Written {
  const location = fieldOf(entry, 'location');
  const [, file, line] = /^(.+?)(?::L?(\d+).*)?$/.exec(typeof location === 'string' ? location : '') ?? [];
  const place = isMapping(location) ? location : { path: file, line };
  const detail = fieldOf(entry, 'detail');
  const implied = {
    path: fieldOf(place, 'path') ?? path,
    line: fieldOf(place, 'line'),
    title: typeof detail === 'string' ? oneLine(detail, 120) : undefined,
    severity,
  };
  const missing = Object.entries(implied).filter(([key, value]) => value && fieldOf(entry, key) === undefined);
  return { ...entry, ...Object.fromEntries(missing) };
}
