import { execaSync } from 'execa';

export const IS_WINDOWS = process.platform === 'win32';

/**
 * The shell function `pause_groups`, which stops the process groups that it is given and those of all their descendants,
 * and prints them. A group that still ran could start another after the search, and end before the next one.
 * It is shell, since the watchdog needs it when Node has gone. It reads /proc where it can: slim containers have no `ps`.
 */
export const PAUSE_GROUPS = `
find_new_groups() {
  if [ -r /proc/self/stat ]; then cat /proc/[0-9]*/stat | sed 's/ (.*) . / /'; else ps -A -o pid= -o ppid= -o pgid=; fi |
    awk -v roots=" $* " '
      BEGIN { count = split(roots, given); for (i = 1; i <= count; i++) seen[given[i]] }
      { parent[$1] = $2; group[$1] = $3 }
      END {
        do {
          grew = 0
          for (pid in parent) if (!(pid in family) && (parent[pid] in family || index(roots, " " group[pid] " "))) {
            family[pid] = grew = 1
            if (group[pid] + 0 > 1 && !(group[pid] in seen)) { seen[group[pid]]; print group[pid] }
          }
        } while (grew)
      }'
}
pause_groups() {
  paused= new=$*
  for _ in 1 2 3 4 5 6 7 8; do
    for group in $new; do kill -s STOP -- "-$group"; done
    paused="$paused $new"
    new=$(find_new_groups $paused)
    [ -n "$new" ] || break
  done
  echo $paused $new
}`;

/** How council's own shell scripts run: on the system's tools, and far from any reviewed folder. */
export const SYSTEM_SHELL = {
  cwd: '/',
  env: { PATH: `/usr/bin:/bin:${process.env.PATH}`, LC_ALL: 'C' },
  extendEnv: false,
  reject: false,
} as const;

/** Signals these process groups and those of all their descendants, and returns them: agents give each shell command its own. */
export function signalTree(roots: readonly number[], signal: NodeJS.Signals): number[] {
  const script = `${PAUSE_GROUPS}\npause_groups ${roots.join(' ')}`;
  const found = IS_WINDOWS ? null : execaSync('/bin/sh', ['-c', script], SYSTEM_SHELL).stdout?.match(/\d+/g);
  const groups = [...new Set([...roots, ...(found ?? []).map(Number)])];
  signalGroups(groups, signal);
  if (!IS_WINDOWS) signalGroups(groups, 'SIGCONT');
  return groups;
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
