import { digest } from '../../common/hash.ts';
import type { Site } from '../finding.ts';
import type { Passage, PassageRow } from './passage.ts';
import { isSlight, squash } from './quote.ts';

interface Outline {
  /** For each row, the names of the declarations around it. */
  scopes: string[];
  /** The rows that hold each text. */
  byText: Map<string, number[]>;
}

/** These go on with the block of an earlier line, or stand in no block at all. */
const ASIDE = /^\s*(?:$|[)\]}{#*]|\/[/*]|--)/;
const CONTROL =
  /^\s*(?:if|else|elif|elsif|unless|for|foreach|while|until|loop|do|try|catch|except|finally|rescue|ensure|begin|with|using|switch|match|when|case|default|return)\b/;
const MODIFIERS =
  /\b(?:export|default|public|private|protected|internal|pub|static|final|abstract|override|async|const|let|var|function)\b/g;
const PARAMETERS = /\((?:[^()]|\([^()]*\))*\)/g;
const LONGEST_HEADING = 200;
/** How many rows away a neighbour may stand. */
const REACH = 5;

const outlines = new WeakMap<Passage, Outline>();

/** Where a row stands, in terms that outlast moving it. Indentation tells the blocks, whatever the language. */
export function siteOf(passage: Passage, index: number): Site {
  const outline = outlines.get(passage) ?? outlineOf(passage);
  outlines.set(passage, outline);
  const { scopes, byText } = outline;
  const scope = scopes[index] ?? '';
  const twins = (byText.get(keyOf(passage.rows[index])) ?? []).filter((other) => other !== index);
  return {
    scope: scope === '' ? 'top' : digest(scope).slice(0, 6),
    around: digest([-1, 1].map((step) => neighbourOf(passage.rows, index, step))).slice(0, 6),
    copies: twins.some((other) => scopes[other] === scope) ? 'scope' : twins.length > 0 ? 'file' : 'none',
  };
}

/** `scope.around.copies`, as a waiver keeps it. */
export function spellSite({ scope, around, copies }: Site): string {
  return `${scope}.${around}.${copies}`;
}

/** A line that stands once is followed wherever it goes, short of into other company in another function. A copy is not. */
export function isSameSite(spelled: string, now: Site): boolean {
  const [scope, around, copies] = spelled.split('.');
  const [sameScope, sameAround] = [scope === now.scope, around === now.around];
  if (copies === 'scope' || now.copies === 'scope') return sameScope && sameAround;
  if (copies === 'file' || now.copies === 'file') return sameScope;
  return sameScope || sameAround || now.scope === 'top';
}

function outlineOf({ rows, heading }: Passage): Outline {
  const open = heading ? [{ indent: 0, scope: nameOf(heading) }] : [];
  const byText = new Map<string, number[]>();
  const scopes = rows.map((row, index) => {
    const key = keyOf(row);
    if (!byText.get(key)?.push(index)) byText.set(key, [index]);
    const indent = indentOf(row);
    const around = open.findLastIndex((block) => block.indent < indent);
    const scope = open[around]?.scope ?? '';
    if (ASIDE.test(row.text)) return scope;
    open.length = around + 1;
    if (!CONTROL.test(row.text) && !row.text.trimEnd().endsWith(';'))
      open.push({ indent, scope: `${scope} ${nameOf(row.text)}`.trim() });
    return scope;
  });
  return { scopes, byText };
}

/** A declaration keeps its name when its modifiers, parameters or result change. */
function nameOf(line: string): string {
  const parts = line.slice(0, LONGEST_HEADING).split(PARAMETERS);
  const named = (parts.length > 1 ? parts.slice(0, -1) : parts).join(' ').replace(MODIFIERS, '');
  return (named.match(/[\p{L}\p{N}_]+/gu) ?? []).join(' ');
}

/** The nearest line before or after that says something, within the row's own block. */
function neighbourOf(rows: readonly PassageRow[], index: number, step: number): string {
  const indent = indentOf(rows[index]);
  for (let distance = 1; distance <= REACH; distance++) {
    const row = rows[index + step * distance];
    if (!row || (row.text.trim() !== '' && indentOf(row) < indent)) break;
    if (!isSlight(row.text)) return squash(row.text);
  }
  return '';
}

function indentOf(row: PassageRow | undefined): number {
  return Math.max(0, row?.text.search(/\S/) ?? 0);
}

function keyOf(row: PassageRow | undefined): string {
  return `${row?.mark === '-'} ${squash(row?.text ?? '')}`;
}
