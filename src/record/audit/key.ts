import { createHmac, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CouncilError } from '../../common/errors.ts';
import type { Folders } from '../../config/folders.ts';
import { readStored, writeStored } from '../files.ts';
import { withLock } from '../lock.ts';

export function keyPath(folders: Folders): string {
  return join(folders.settingsFolder, 'audit-key.json');
}

export function readKey(folders: Folders): string | null {
  return process.env.COUNCIL_AUDIT_KEY || (readStored<{ key: string }>(keyPath(folders))?.key ?? null);
}

/** The user's key, made at random on first use. */
export async function obtainKey(folders: Folders): Promise<string> {
  return readKey(folders) ?? withLock(`${keyPath(folders)}.lock`, () => readKey(folders) ?? makeKey(keyPath(folders)));
}

export function sign(key: string, text: string, encoding: 'utf8' | 'latin1' = 'utf8'): string {
  return createHmac('sha256', key).update(text, encoding).digest('hex');
}

function makeKey(path: string): string {
  if (existsSync(path)) {
    throw new CouncilError(`The audit key in ${path} is damaged.`, 'Restore it, or remove it to have a new one made.');
  }
  const key = randomBytes(32).toString('hex');
  writeStored(path, { key });
  return key;
}
