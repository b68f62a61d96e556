import { spawn } from 'node:child_process';
import type { Writable } from 'node:stream';
import { scratchRoot } from './scratch.ts';
import { IS_WINDOWS } from './tree.ts';

// Each line is the list of running groups, and the pipe closes when this process ends, however it ends.
// The awk program adds the groups of their descendants, as `findGroups` does while there is a Node to run it.
const SCRIPT = `
while read -r line; do groups=$line; done
if [ -n "$groups" ]; then
  groups="$groups $(ps -A -o pid= -o ppid= -o pgid= | awk -v roots=" $groups " '
    { parent[$1] = $2; group[$1] = $3 }
    END { for (pid in parent) for (up = pid; up + 0 > 1; up = parent[up]) if (index(roots, " " group[up] " ")) { print group[pid]; break } }')"
  for group in $groups; do kill -s TERM -- "-$group"; done
  sleep 1
  for group in $groups; do kill -s KILL -- "-$group"; done
fi
rm -rf -- "$1"`;

let pipe: Writable | undefined;

/**
 * Has these process groups ended, and the scratch folder removed, should council itself be killed with no time to do it.
 * Windows needs no help with the first: Node puts its children in a job that ends with it.
 */
export function watchOver(groups: Iterable<number>): void {
  if (IS_WINDOWS) return;
  pipe ??= startWatchdog();
  pipe.write(`${[...groups].join(' ')}\n`);
}

function startWatchdog(): Writable {
  const watchdog = spawn('/bin/sh', ['-c', SCRIPT, 'council-watchdog', scratchRoot()], {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  // It is a second line of defence, so a run goes on without it.
  for (const emitter of [watchdog, watchdog.stdin]) emitter.on('error', () => {});
  watchdog.unref();
  return watchdog.stdin;
}
