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
  const parts: ShardPart[] = [];
  let room = MOST_LINES;
  for (const { evidence } of findings.toSorted(byWeight)) {
    const part = partAround(subject, evidence);
    if (!part || part.to - part.from > room) continue;
    const near = parts.find(({ path, from, to }) => path === part.path && from <= part.to && part.from <= to);
    const joined = near ? { ...part, from: Math.min(near.from, part.from), to: Math.max(near.to, part.to) } : part;
    room -= joined.to - joined.from - (near ? near.to - near.from : 0);
    if (near) Object.assign(near, joined);
    else parts.push(part);
  }
  return renderShard(subject, { parts });
}

function partAround({ files }: Subject, { state, path, line, side }: Evidence): ShardPart | null {
  const file = state === 'holds' ? files.find((one) => one.path === path && !one.skipped) : undefined;
  let start = 0;
  for (const { lines } of file?.hunks ?? []) {
    const part = { path: path ?? '', from: start, to: start + lines.length };
    const rows = file ? stretchesOf(file, part).flatMap((stretch) => stretch.rows) : [];
    const at = rows.findIndex(({ number, text }) => number === line && text.startsWith('-') === (side === 'old'));
    if (at >= 0)
      return { ...part, from: start + Math.max(0, at - REACH), to: Math.min(part.to, start + at + REACH + 1) };
    start = part.to;
  }
  return null;
}
