import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import * as z from 'zod';
import { CouncilError, messageOf } from '../../common/errors.ts';
import { digest } from '../../common/hash.ts';
import type { Folders } from '../folders.ts';

const storeSchema = z.object({ format: z.literal(1), project: z.string(), trusted: z.array(z.string()) });

/** The digests of all that the user has trusted in this repository. */
export function readTrust(folders: Folders): Set<string> {
  const file = trustFile(folders);
  if (!existsSync(file)) return new Set();
  try {
    return new Set(storeSchema.parse(JSON.parse(readFileSync(file, 'utf8'))).trusted);
  } catch {
    throw new CouncilError(
      `${file} is damaged, or was written by a newer council.`,
      'Run `council trust --revoke`, then `council trust`.',
    );
  }
}

/** Earlier decisions stay, so that switching branches does not ask again. */
export async function rememberTrust(folders: Folders, contents: readonly unknown[]): Promise<void> {
  const trusted = [...new Set([...readTrust(folders), ...contents.map(digest)])];
  try {
    await writeFile(
      trustFile(folders),
      `${JSON.stringify({ format: 1, project: identify(folders), trusted }, null, 2)}\n`,
    );
  } catch (error) {
    throw new CouncilError(`Trust cannot be saved: ${messageOf(error)}`, 'Set COUNCIL_HOME to a writable folder.');
  }
}

export function revokeTrust(folders: Folders): void {
  rmSync(trustFile(folders), { force: true });
}

function trustFile(folders: Folders): string {
  return join(folders.settingsFolder, 'trust', `${digest(identify(folders))}.json`);
}

function identify(folders: Folders): string {
  return folders.repository?.commonDir ?? folders.cwd;
}
