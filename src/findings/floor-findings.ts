import type { FloorHit } from '../subject/subject.ts';
import type { Evidence, Finding } from './finding.ts';
import { appendDrafts, draftFinding } from './identity.ts';

/** Adds a finding for each hit that has none yet. */
export function addFloorHits(findings: readonly Finding[], hits: readonly FloorHit[]): Finding[] {
  const known = new Set(findings.flatMap(({ floor }) => (floor ? keyOf(floor) : [])));
  const fresh = new Map(hits.filter((hit) => !known.has(keyOf(hit))).map((hit) => [keyOf(hit), hit]));
  const drafts = [...fresh.values()].map((hit) =>
    draftFinding({ ...hit, evidence: evidenceOf(hit) }, { floor: hit, sources: [] }),
  );
  return appendDrafts(findings, drafts);
}

function keyOf({ check, path, line, digest }: FloorHit): string {
  return JSON.stringify([check, path, line, digest]);
}

function evidenceOf({ path, line, quote }: FloorHit): Evidence {
  const excerpt =
    line === null || quote === null ? [] : [{ number: line, mark: '+' as const, text: quote, cited: true }];
  return { state: 'holds', path, line, endLine: line, side: 'new', quote, problem: null, excerpt };
}
