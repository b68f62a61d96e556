import { join } from 'node:path';
import { digest } from '../common/hash.ts';
import type { Folders } from '../config/folders.ts';
import { readStored, writeStored } from '../record/files.ts';

const MOST_SESSIONS = 50;

/** What the hook knows of an agent's session from its earlier stops. */
export interface StopMemory {
  /** How many stops in a row it has blocked. */
  blocks: number;
  /** While it blocks: the commit that the change is measured from, so that committing the change does not hide it. */
  base: string | null;
  /** The subject that it last passed or gave up on. */
  released: { subject: string; passed: boolean } | null;
}

export const BLANK: StopMemory = { blocks: 0, base: null, released: null };

type Stored = { sessions: [string, StopMemory][] };

export function recall(folders: Folders, session: string): StopMemory {
  return new Map(readStored<Stored>(pathOf(folders))?.sessions).get(digest(session)) ?? BLANK;
}

/** False if it could not be stored. */
export function remember(folders: Folders, session: string, memory: StopMemory): boolean {
  try {
    const others = (readStored<Stored>(pathOf(folders))?.sessions ?? []).filter(([key]) => key !== digest(session));
    writeStored(pathOf(folders), { sessions: [...others, [digest(session), memory]].slice(-MOST_SESSIONS) });
    return true;
  } catch {
    return false;
  }
}

function pathOf({ stateFolder, repository }: Folders): string {
  return join(stateFolder, 'hooks', `${digest(repository?.root ?? '')}.json`);
}
