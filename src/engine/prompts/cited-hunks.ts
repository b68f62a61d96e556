import type { Evidence, Finding } from '../../findings/finding.ts';
import { byWeight } from '../../findings/identity.ts';
import { renderShard } from '../../subject/shards/render.ts';
import { stretchesOf } from '../../subject/shards/rows.ts';
import type { ShardPart, Subject } from '../../subject/subject.ts';

/** Of a longer hunk, this many lines on each side of the citation. */
const REACH = 30;
const MOST_LINES = 400;

/** The hunks that the findings cite, the gravest findings first, as far as there is room. */
export function citedHunks(subject: Subject, findings: readonly Finding[]): string {
  let parts: ShardPart[] = [];
  for (const { evidence } of findings.toSorted(byWeight)) {
    const part = partAround(subject, evidence);
    const more = part ? withPart(parts, part) : parts;
    if (more.reduce((lines, { from, to }) => lines + to - from, 0) <= MOST_LINES) parts = more;
  }
  return renderShard(subject, { parts });
}

/** Parts that touch become one, so that no line is shown twice. */
function withPart(parts: readonly ShardPart[], part: ShardPart): ShardPart[] {
  const touching = parts.filter(({ path, from, to }) => path === part.path && from <= part.to && part.from <= to);
  const ends = [part, ...touching].flatMap(({ from, to }) => [from, to]);
  const joined = { path: part.path, from: Math.min(...ends), to: Math.max(...ends) };
  return [...parts.filter((one) => !touching.includes(one)), joined];
}

function partAround({ files }: Subject, { state, path, line, side }: Evidence): ShardPart | null {
  const file = state === 'holds' ? files.find((one) => one.path === path && !one.skipped) : undefined;
  if (!file) return null;
  let start = 0;
  for (const { rows } of stretchesOf(file, { path: file.path, from: 0, to: Infinity })) {
    const at = rows.findIndex(({ number, text }) => number === line && text.startsWith('-') === (side === 'old'));
    if (at >= 0)
      return {
        path: file.path,
        from: start + Math.max(0, at - REACH),
        to: start + Math.min(rows.length, at + REACH + 1),
      };
    start += rows.length;
  }
  return null;
}
