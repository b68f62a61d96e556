// What the file system says about a git folder. Nothing is written there, and nothing that a checkout carries counts.
import { type BigIntStats, existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { digest } from '../../common/hash.ts';
import { readOrEmpty } from './moves.ts';

/** The name of the state folder for the repository at this path. */
export function stateName(commonDir: string): string {
  const name = basename(topOf(commonDir));
  return `${name.replace(/[^\w.-]/g, '_').slice(0, 40)}-${digest(commonDir).slice(0, 10)}`;
}

/** The main checkout, or the git folder itself where that lies apart. */
export function topOf(commonDir: string): string {
  return basename(commonDir) === '.git' ? dirname(commonDir) : commonDir;
}

/** A rename keeps it, and a copy or a clone gets another. Null without a time of birth, as inodes are used again. */
export function identityOf(folder: string): string | null {
  const stats = statsOf(folder);
  return stats?.birthtimeNs ? `${stats.ino}-${stats.birthtimeNs}` : null;
}

/** Whether the folder was there at that time, under whatever name. */
export function existedAt(folder: string, time: number): boolean {
  const born = statsOf(folder)?.birthtimeMs;
  return born !== undefined && born <= time;
}

/** A move to another disk is a copy and a removal, so it keeps no identity. */
export function isOnAnotherDisk(folder: string, formerPlace: string): boolean {
  let nearest = formerPlace;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  return statsOf(nearest)?.dev !== statsOf(folder)?.dev;
}

/** Each move of HEAD that git still remembers, oldest first. */
export function reflogOf(gitDir: string): string[] {
  return readOrEmpty(join(gitDir, 'logs', 'HEAD'))
    .split('\n')
    .filter(Boolean);
}

function statsOf(path: string): BigIntStats | null {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return null;
  }
}
