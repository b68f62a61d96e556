import { join } from 'node:path';
import { readStored, writeStored } from '../../record/files.ts';
import type { Worktree } from '../worktree.ts';

/** A label that stands for a secret, and where git holds the value. The record itself holds none. */
export interface Mask {
  /** Such as `[MASKED-1a2b3c4d]`. Each value has its own, so that it can be put back wherever a builder moved it. */
  label: string;
  path: string;
  blob: string;
  /** Offsets in bytes, `end` exclusive. */
  start: number;
  end: number;
}

export interface MaskRecord {
  /** For values that the user has not committed. They stand in the builder's commits, until delivery. */
  uncommitted: Mask[];
  /** For committed values. They stand in the builder's files only during its turns, and never in council's commits. */
  committed: Mask[];
  /** The files under review, in which doubtful values are masked too. */
  reviewed: string[];
  /** Those of them that the reviewers were denied. */
  withheld: string[];
}

export const LABEL = /\[MASKED-[0-9a-f]{8}\]/g;

export function readMasks(worktree: Pick<Worktree, 'gitDir'>): MaskRecord {
  return readStored<MaskRecord>(fileOf(worktree)) ?? { uncommitted: [], committed: [], reviewed: [], withheld: [] };
}

export function writeMasks(worktree: Pick<Worktree, 'gitDir'>, record: MaskRecord): void {
  writeStored(fileOf(worktree), record);
}

function fileOf({ gitDir }: Pick<Worktree, 'gitDir'>): string {
  return join(gitDir, 'council-masks.json');
}
