import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

export const IS_WINDOWS = process.platform === 'win32';

type Row = [pid: number, parent: number, group: number];

/** These process groups and those of all their descendants: agents give each shell command a group of its own. */
export function findGroups(roots: readonly number[]): number[] {
  if (IS_WINDOWS) return [...roots];
  const rows = process.platform === 'linux' ? readProc() : readPs();
  const family = new Set(rows.filter(([, , group]) => roots.includes(group)));
  for (const [ancestor] of family) {
    for (const row of rows) if (row[1] === ancestor) family.add(row);
  }
  return [...new Set([...roots, ...[...family].map(([, , group]) => group)])].filter((group) => group > 1);
}

/** Windows has no groups and no polite signal: there, taskkill ends the tree under each process. */
export function signalGroups(groups: readonly number[], signal: NodeJS.Signals): void {
  for (const group of groups) {
    try {
      if (IS_WINDOWS)
        spawnSync('taskkill', ['/pid', String(group), '/t', '/f'], { stdio: 'ignore', windowsHide: true });
      else process.kill(-group, signal);
    } catch {
      // The group has already gone.
    }
  }
}

/** Slim containers have no `ps`. */
function readProc(): Row[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid): Row[] => {
      try {
        const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
        const [, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
        return [[Number(pid), Number(parent), Number(group)]];
      } catch {
        return [];
      }
    });
}

function readPs(): Row[] {
  const { stdout } = spawnSync('/bin/ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid='], { encoding: 'utf8' });
  const lines = (stdout ?? '').matchAll(/(\d+) +(\d+) +(\d+)/g);
  return [...lines].map(([, pid, parent, group]): Row => [Number(pid), Number(parent), Number(group)]);
}
