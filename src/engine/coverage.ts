import { count, oneLine } from '../common/text.ts';
import { SKIPPED } from '../subject/skip.ts';
import type { Subject, SubjectFile } from '../subject/subject.ts';
import { blindOpinions, outcomeOf, showsGate } from './queries.ts';
import type { RunState } from './state.ts';

export interface Coverage {
  reviewed: string[];
  skipped: { path: string; reason: string }[];
}

const MOST_NAMED = 2;
const LONGEST_PATH = 60;

/** A file counts as reviewed only when some seat gave an opinion on every part of it. The chairman is sent no diff. */
export function coverageOf(state: RunState): Coverage {
  const answered = new Set(blindOpinions(state).map(({ shard }) => shard));
  const unread = new Set(
    state.shards.flatMap(({ parts }, shard) => (answered.has(shard) ? [] : parts.map(({ path }) => path))),
  );
  const { lineage, shards } = state;
  // A review with no shard may have carried its files over from the last one.
  const isUnasked = (path: string): boolean =>
    shards.length === 0 && lineage?.kind !== 'reused' && !lineage?.carriedFiles.includes(path);
  const files = state.subject.files.map(({ path, skipped }) => ({
    path,
    reason: skipped ?? (unread.has(path) ? 'no seat gave an answer' : isUnasked(path) ? 'no seat was asked' : null),
  }));
  return {
    reviewed: files.filter(({ reason }) => reason === null).map(({ path }) => path),
    skipped: files.flatMap(({ path, reason }) => (reason === null ? [] : [{ path, reason }])),
  };
}

/** Whether the file is part of the change, yet no seat is sent it. */
export function isUnread({ skipped }: SubjectFile): boolean {
  return skipped !== null && skipped !== SKIPPED.waivers && skipped !== SKIPPED.history;
}

/** "3 files not read (.env, dist/app.min.js, …)", of the text that no seat is sent. Null when there is none. */
function unreadText({ files }: Subject): string | null {
  const paths = files
    .filter((file) => isUnread(file) && !file.binary)
    .sort((a, b) => Number(a.skipped === SKIPPED.lock) - Number(b.skipped === SKIPPED.lock))
    .map(({ path }) => oneLine(path, LONGEST_PATH));
  if (paths.length === 0) return null;
  const named = [...paths.slice(0, MOST_NAMED), ...(paths.length > MOST_NAMED ? ['…'] : [])];
  return `${count(paths.length, 'file')} not read (${named.join(', ')})`;
}

/** What a result that lets the subject through must say first. */
export function caveatOf(state: RunState): string | null {
  // A file's reasons begin with its own.
  if (state.imported) return null;
  const outcome = outcomeOf(state);
  const isVerdict = outcome === 'fail' && !showsGate(state) && !state.override;
  return outcome === 'pass' || isVerdict ? unreadText(state.subject) : null;
}

/** A headline's text, led by the caveat if there is one. */
export function withCaveat(caveat: string | null, text = ''): string {
  return [caveat, text].filter(Boolean).join('. ');
}
