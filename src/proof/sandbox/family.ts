import { readdirSync, readFileSync } from 'node:fs';
import { execa } from 'execa';
import { IS_LINUX } from '../../process/system.ts';
import { SYSTEM_SHELL } from '../../process/tree.ts';

export interface FamilyProcess {
  pid: number;
  parent: number;
  threads: number;
  /** Bytes, less those of mapped files. */
  memory: number;
}

/** A process and all that descends from it, even after a parent has gone. */
export class Family {
  readonly #root: number;
  #members: Set<number>;
  /** Other processes, which are read only once. */
  #others = new Set<number>();

  constructor(root: number) {
    this.#root = root;
    this.#members = new Set([root]);
  }

  async list(): Promise<FamilyProcess[]> {
    const all = IS_LINUX ? this.#readProc() : await readPs();
    const members = new Set(all.flatMap(({ pid }) => (this.#members.has(pid) ? pid : [])));
    for (let size = -1; size < members.size; ) {
      size = members.size;
      for (const { pid, parent } of all) if (members.has(parent)) members.add(pid);
    }
    this.#members = members;
    // One whose parent ended while the list was read gets another look.
    const seen = new Set(all.map(({ pid }) => pid));
    for (const { pid, parent } of all) {
      if (!members.has(pid) && (parent === 0 || seen.has(parent) || this.#others.has(parent))) this.#others.add(pid);
    }
    return all.filter(({ pid }) => members.has(pid));
  }

  /** Untrusted code gets no time to tidy up. The root is left to the launcher. */
  kill(): void {
    for (const pid of this.#members) {
      try {
        if (pid !== this.#root) process.kill(pid, 'SIGKILL');
      } catch {
        // It has gone.
      }
    }
  }

  #readProc(): FamilyProcess[] {
    const pids = readdirSync('/proc').map(Number).filter(Boolean);
    this.#others = new Set(pids.filter((pid) => this.#others.has(pid)));
    return pids.flatMap((pid) => {
      const status = this.#others.has(pid) ? '' : readProc(`${pid}/status`);
      if (!status) return [];
      const kilobytes = field(status, 'RssAnon') + field(status, 'RssShmem') + field(status, 'VmSwap');
      return { pid, parent: field(status, 'PPid'), threads: field(status, 'Threads'), memory: 1024 * kilobytes };
    });
  }
}

/** Of the whole machine, in bytes. */
export function sharedMemory(): number {
  return IS_LINUX ? 1024 * field(readProc('meminfo'), 'Shmem') : 0;
}

async function readPs(): Promise<FamilyProcess[]> {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'rss='], SYSTEM_SHELL);
  return stdout.split('\n').map((row) => {
    const [pid = 0, parent = 0, kilobytes = 0] = row.trim().split(/\s+/).map(Number);
    return { pid, parent, threads: 1, memory: 1024 * kilobytes };
  });
}

function field(text: string, name: string): number {
  return Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(text)?.[1] ?? 0);
}

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}
