// A lock is a folder that holds one file, named for its holder. It appears whole, by a rename, and a dead holder is
// removed by that unique name, so two processes that take a lock over at once cannot both win.
import { randomBytes } from 'node:crypto';
import { renameSync, rmdirSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CouncilError, codeOf, EXIT } from '../common/errors.ts';
import { digest } from '../common/hash.ts';
import { makeFolder, namesIn, PRIVATE_FILE, readText, unlessAbsent, writeError } from './files.ts';

const WAIT_MS = 30_000;
const HEARTBEAT_MS = 4000;
const SILENCE_MS = 20_000;
const HOST = digest(hostname()).slice(0, 8);
const THIS_PROCESS = `${process.pid}-${HOST}-${randomBytes(4).toString('hex')}`;

let taken = 0;

/** Runs `work` while no other process or caller holds `path`. */
export async function withLock<T>(path: string, work: () => T | Promise<T>, waitMs = WAIT_MS): Promise<T> {
  const deadline = Date.now() + waitMs;
  let release = tryLock(path);
  while (!release) {
    if (Date.now() > deadline) {
      throw new CouncilError(
        `Process ${holderOf(path)} has held ${path} for too long.`,
        'Let that command finish, or end it, and run again.',
        EXIT.inconclusive,
      );
    }
    await sleep(2 + Math.random() * 20);
    release = tryLock(path);
  }
  try {
    return await work();
  } finally {
    release();
  }
}

/** Takes the lock and returns the function that lets it go, or null while a live process holds it. */
export function tryLock(path: string): (() => void) | null {
  const name = `${THIS_PROCESS}-${taken++}`;
  try {
    const holders = namesIn(path);
    if (holders.some((holder) => isAlive(path, holder))) return null;
    vacate(path, holders);
    if (!claim(path, name)) return null;
  } catch (error) {
    throw writeError(error, path);
  }
  const heartbeat = setInterval(() => utimes(join(path, name), new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
  return () => {
    clearInterval(heartbeat);
    vacate(path, [name]);
  };
}

/** The id of the live process that holds the lock. */
export function holderOf(path: string): number | null {
  const holder = namesIn(path).find((name) => isAlive(path, name));
  return holder === undefined ? null : Number.parseInt(holder, 10);
}

function claim(path: string, name: string): boolean {
  const draft = `${path}.${name}`;
  makeFolder(draft);
  try {
    writeFileSync(join(draft, name), '', { mode: PRIVATE_FILE });
    renameSync(draft, path);
    return true;
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (['ENOTEMPTY', 'EEXIST', 'EPERM'].includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

function vacate(path: string, holders: readonly string[]): void {
  try {
    for (const holder of holders) rmSync(join(path, holder), { force: true });
    rmdirSync(path);
  } catch {
    // The folder is gone already, or the next holder has it.
  }
}

function isAlive(path: string, holder: string): boolean {
  if (holder.startsWith(THIS_PROCESS)) return true;
  const [pid, host] = holder.split('-');
  const silence = Date.now() - (unlessAbsent(() => statSync(join(path, holder)).mtimeMs) ?? 0);
  // A process id means nothing on another machine, or from before this one started.
  if (host !== HOST) return silence < SILENCE_MS;
  if (silence > uptime() * 1000 || Number(pid) === process.pid) return false;
  try {
    // A killed process that nobody has reaped, as in a container without an init, still takes signals.
    return process.kill(Number(pid), 0) && !/\) Z [^)]*$/.test(readText(`/proc/${pid}/stat`) ?? '');
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
