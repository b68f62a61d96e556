// A limit on address space would stop sanitizers, Go and the JVM, and cgroups need privileges. So council measures.

import { statfsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { count } from '../../common/text.ts';
import { IS_LINUX } from '../../process/system.ts';
import { SYSTEM_SHELL } from '../../process/tree.ts';
import { formatSize } from '../../subject/limits.ts';
import type { Limits } from '../limits.ts';
import { Family, sharedMemory } from './family.ts';

export interface UsageWatch {
  /** Calls `reach` when the process and its descendants together pass a limit. */
  start(pid: number, reach: (limit: string) => void): void;
  killAll(): void;
  end(): void;
}

const PERIOD_MS = IS_LINUX ? 40 : 200;
const DISK_PERIOD_MS = 250;
/** Less than this, measured for the whole machine, may well be other programs' doing. */
const LEAST_ON_MACHINE = 2 * 2 ** 30;

/** `folders` are those on disk that the run can write. */
export async function watchUsage(limits: Limits, folders: string[]): Promise<UsageWatch> {
  const [sizeBefore, sharedBefore] = [await sizeOnDisk(folders), sharedMemory()];
  const freeBefore = freeSpace(folders);
  const ended = new AbortController();
  let family: Family | undefined;
  let onDisk = 0;

  const findExcess = async (): Promise<string | null> => {
    const members = (await family?.list()) ?? [];
    const total = (key: 'threads' | 'memory'): number => members.reduce((sum, member) => sum + member[key], 0);
    if (total('threads') > limits.processes)
      return `started more than ${count(limits.processes, 'process or thread', 'processes or threads')}`;
    // A deleted file that is still open, or a closed folder, shows only in the disk's free space.
    const isFilling = freeBefore - freeSpace(folders) > Math.max(2 * limits.disk, LEAST_ON_MACHINE);
    if (onDisk >= limits.disk || isFilling) return `wrote more than ${formatSize(limits.disk)}`;
    // Shared memory that no process maps and no folder shows is counted only for the whole machine.
    const isHoarding = sharedMemory() - sharedBefore > Math.max(limits.memory + limits.disk, LEAST_ON_MACHINE);
    return total('memory') > limits.memory || isHoarding
      ? `used more than ${formatSize(limits.memory)} of memory`
      : null;
  };
  const repeat = async (periodMs: number, step: () => Promise<void>): Promise<void> => {
    while (await sleep(periodMs, true, { signal: ended.signal }).catch(() => false)) await step();
  };

  return {
    start(pid, reach) {
      family = new Family(pid);
      void repeat(PERIOD_MS, async () => {
        const excess = await findExcess().catch(() => 'could not be measured');
        if (excess && !ended.signal.aborted) reach(excess);
      });
      void repeat(DISK_PERIOD_MS, async () => {
        onDisk = (await sizeOnDisk(folders)) - sizeBefore;
      });
    },
    killAll: () => family?.kill(),
    end() {
      ended.abort();
      // On Linux they have gone with their namespace.
      if (!IS_LINUX) family?.kill();
    },
  };
}

async function sizeOnDisk(folders: string[]): Promise<number> {
  if (folders.length === 0) return 0;
  const { stdout } = await execa('du', ['-skc', ...folders], { ...SYSTEM_SHELL, stderr: 'ignore' });
  return 1024 * Number(/(\d+)\s+total$/.exec(stdout)?.[1] ?? 0);
}

function freeSpace([folder]: string[]): number {
  const stats = folder ? statfsSync(folder) : null;
  return stats ? stats.bavail * stats.bsize : 0;
}
