import { isWithheld } from '../../common/secret-files.ts';
import type { TreeChange } from '../../git/trees.ts';
import { decodeText } from '../content.ts';
import { isTestPath } from '../path-kinds.ts';
import { MASK, scanSecrets } from './scan.ts';
import type { TextRange } from './sighting.ts';

/** What a builder or a proof may not see of a file's Latin-1 text: its secrets, or all of a key file or a `withheld` one. */
export async function findSecretSpans(text: string, path: string, withheld: string[]): Promise<TextRange[]> {
  // Binary, or UTF-16: no offset in what the scanner reads is one in the file.
  const isWide = text.includes('\0');
  const spans: TextRange[] = [];
  const { secrets } = await scanSecrets(isWide ? decodeText(Buffer.from(text, 'latin1')) : text, path, (span) => {
    spans.push(span);
    return MASK;
  });
  const isHidden = withheld.includes(path) && !isWithheld(path, true);
  // Both run tests, which need the keys that were made for them.
  if (text === '' || (!isHidden && isTestPath(path) && secrets.every(({ isSample }) => isSample))) return [];
  return isHidden || isWithheld(path, true) || (isWide && spans.length > 0) ? [{ start: 0, end: text.length }] : spans;
}

/** The files that these changes leave withheld, such as a credential file that has lost the name that had it masked. */
export function withheldAfter(changes: TreeChange[]): string[] {
  return changes.filter(({ path, before }) => isWithheld(path, true, before?.path)).map(({ path }) => path);
}
