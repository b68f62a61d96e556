import { createHash } from 'node:crypto';

/** A short, stable name for any JSON value. */
export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 20);
}

/** A commit's id as people read it. */
export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}
