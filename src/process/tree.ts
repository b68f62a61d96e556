import { execaSync } from 'execa';

export const IS_WINDOWS = process.platform === 'win32';

/**
 * The shell function `find_groups`, which prints the process groups of all that descends from the groups it is given.
 * It is shell, since the watchdog needs it when Node has gone. It reads /proc where it can: slim containers have no `ps`.
 */
export const FIND_GROUPS = `
find_groups() {
  if [ -r /proc/self/stat ]; then cat /proc/[0-9]*/stat | sed 's/ (.*) . / /'; else ps -A -o pid= -o ppid= -o pgid=; fi |
    awk -v roots=" $* " '
      { parent[$1] = $2; group[$1] = $3 }
      END {
        do {
          grew = 0
          for (pid in parent) if (!(pid in family) && (parent[pid] in family || index(roots, " " group[pid] " "))) {
            family[pid] = grew = 1
            if (group[pid] + 0 > 1) print group[pid]
          }
        } while (grew)
      }'
}`;

/** How council's own shell scripts run: on the system's tools, and far from any reviewed folder. */
export const SYSTEM_SHELL = {
  cwd: '/',
  env: { PATH: `/usr/bin:/bin:${process.env.PATH}`, LC_ALL: 'C' },
  extendEnv: false,
  reject: false,
} as const;

/** These process groups and those of all their descendants: agents give each shell command a group of its own. */
export function findGroups(roots: readonly number[]): number[] {
  if (IS_WINDOWS) return [...roots];
  const { stdout } = execaSync('/bin/sh', ['-c', `${FIND_GROUPS}\nfind_groups ${roots.join(' ')}`], SYSTEM_SHELL);
  return [...new Set([...roots, ...(stdout?.match(/\d+/g) ?? []).map(Number)])];
}

/** Windows has no groups and no polite signal: there, taskkill ends the tree under each process. */
export function signalGroups(groups: readonly number[], signal: NodeJS.Signals): void {
  for (const group of groups) {
    try {
      if (IS_WINDOWS) execaSync('taskkill', ['/pid', String(group), '/t', '/f'], { stdio: 'ignore' });
      else process.kill(-group, signal);
    } catch {
      // The group has already gone.
    }
  }
}
