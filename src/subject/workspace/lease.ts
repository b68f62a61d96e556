import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { scratchFolder } from '../../process/scratch.ts';
import { tryLock } from '../../record/lock.ts';

export interface Lease {
  folder: string;
  /** Where to remember what the folder holds. Null for a scratch folder, which nobody uses again. */
  manifest: string | null;
  release(): void;
}

/** The repository's kept workspace, or a scratch one where that is in use, unwritable or inside a repository. */
export function leaseFolder(stateFolder: string): Lease {
  try {
    return leaseKept(join(stateFolder, 'workspace')) ?? leaseScratch();
  } catch {
    return leaseScratch();
  }
}

export function leaseScratch(): Lease {
  const folder = scratchFolder('workspace');
  return { folder, manifest: null, release: () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }) };
}

function leaseKept(home: string): Lease | null {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  const realHome = realpathSync(home);
  const release = isInRepository(realHome) ? null : tryLock(join(realHome, 'lease'));
  return release && { folder: join(realHome, 'files'), manifest: join(realHome, 'manifest.json'), release };
}

// An agent would take that repository for its project, and load its instructions.
function isInRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}
