import { SEVERITIES, type Severity } from '../../common/severity.ts';

const SEVERITY_WORDS: Record<Severity, string> = {
  critical: 'crit blocker blocking fatal severe showstopper catastrophic kritisch critique crítico crítica 严重 致命',
  high: 'major error serious important significant mustfix hoch élevé élevée alto alta 高',
  medium: 'med moderate warning warn normal mittel moyen moyenne medio media 中',
  low: 'minor nit nitpick trivial info informational note suggestion hint style cosmetic optional negligible nonblocking niedrig faible bajo baja 低',
};
const SEVERITY_OF = new Map(
  SEVERITIES.flatMap((severity, rank) =>
    [severity, `p${rank}`, ...SEVERITY_WORDS[severity].split(' ')].map((word) => [word, severity] as const),
  ),
);

/** Other names for a key, the likeliest first. */
const OTHER_NAMES: ReadonlyMap<string, string[]> = new Map(
  Object.entries({
    summary: 'overview',
    path: 'file filepath filename',
    line: 'linenumber lineno startline linestart lines',
    endline: 'lineend',
    quote: 'snippet codesnippet code excerpt evidence',
    title: 'headline finding issue problem name summary',
    detail: 'details description explanation message body comment',
    dimension: 'category',
    severity: 'priority level impact risk',
    fix: 'suggestion suggestedfix recommendation remediation',
    reason: 'reasoning rationale justification explanation',
    score: 'value rating',
  }).map(([key, names]) => [key, names.split(' ')]),
);

/** `End_Line`, `endLine` and `end line` are one key. */
export function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z]/g, '');
}

/** What an object gives for a key, under any of its names. Values that differ come as one list. */
export function fieldOf(object: object, key: string): unknown {
  const entries = Object.entries(object).filter(([, value]) => value !== null && value !== '');
  for (const name of [keyOf(key), ...(OTHER_NAMES.get(keyOf(key)) ?? [])]) {
    const values = new Set(entries.filter(([given]) => keyOf(given) === name).map(([, value]): unknown => value));
    if (values.size > 0) return values.size === 1 ? [...values][0] : [...values].flat();
  }
  return undefined;
}

/** The step that "nit", "🔴 Critical" or "High (P1)" names. Null where a word is unknown, or two disagree. */
export function severityOf(text: string): Severity | null {
  const words = text
    .toLowerCase()
    .replace(/\b(non|must)[ _-]/g, '$1')
    .match(/[\p{L}\p{N}]+/gu);
  const named = words?.filter((word) => !/^(severity|priority|risk|level|issues?|findings?)$/.test(word));
  const [severity = null, ...others] = new Set(named?.map((word) => SEVERITY_OF.get(word) ?? null));
  return others.length === 0 ? severity : null;
}

/** Whether a text only says that there is nothing to say. */
export function saysNothing(text: string): boolean {
  return /^(-|none( found)?|null|n\/a|no (issues|findings|problems|concerns)( were)?( found)?( in th\w+ \w+)?|unchanged)?\.?$/i.test(
    text.trim(),
  );
}
