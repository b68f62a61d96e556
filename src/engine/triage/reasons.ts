import type { Folders } from '../../config/folders.ts';
import { parseWaivers, readWaiverFile } from '../../findings/waivers/file.ts';
import { waiversRoot } from './waiver.ts';

const USUAL = ['False positive', 'Intended behaviour', 'Not worth changing', 'To be fixed in another change'];
const MOST_RECENT = 3;

/** The usual reasons for a dismissal, which keep their places, then the last ones used. */
export function reasonsToOffer(folders: Folders): string[] {
  const latestFirst = parseWaivers(readWaiverFile(waiversRoot(folders))).toSorted((a, b) => b.at.localeCompare(a.at));
  return [...new Set([...USUAL, ...latestFirst.map(({ reason }) => reason)])].slice(0, USUAL.length + MOST_RECENT);
}
