import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../common/errors.ts';
import { scratchFolder } from '../process/scratch.ts';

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

// Each run signs first and looks second, so two never both find themselves alone, and no lock has to be broken.
function leaseKept(home: string): Lease | null {
  const leases = join(home, 'leases');
  mkdirSync(leases, { recursive: true, mode: 0o700 });
  const realHome = realpathSync(home);
  if (isInRepository(realHome)) return null;
  const mine = `${process.pid}-${randomUUID()}`;
  const remove = (name: string): void => rmSync(join(leases, name), { force: true });
  writeFileSync(join(leases, mine), '');
  const others = readdirSync(leases).filter((name) => name !== mine);
  if (others.some((name) => isAlive(Number.parseInt(name, 10)))) {
    remove(mine);
    return null;
  }
  others.forEach(remove);
  return { folder: join(realHome, 'files'), manifest: join(realHome, 'manifest.json'), release: () => remove(mine) };
}

// An agent would take that repository for its project, and load its instructions.
function isInRepository(folder: string): boolean {
  return existsSync(join(folder, '.git')) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
