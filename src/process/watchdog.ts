import type { Writable } from 'node:stream';
import { execa } from 'execa';
import { scratchRoot } from './scratch.ts';
import { IS_WINDOWS, PAUSE_GROUPS, SYSTEM_SHELL } from './tree.ts';

// Each line is the list of running groups, and the pipe closes when this process ends, however it ends.
const SCRIPT = `${PAUSE_GROUPS}
while read -r line; do groups=$line; done
if [ -n "$groups" ]; then
  groups=$(pause_groups $groups)
  for group in $groups; do kill -s TERM -- "-$group"; kill -s CONT -- "-$group"; done
  sleep 1
  for group in $(pause_groups $groups); do kill -s KILL -- "-$group"; done
fi
rm -rf -- "$1"`;

let pipe: Writable | undefined;

/** Has these process groups ended, should council itself be killed with no time to do it. */
export function watchOver(groups: Iterable<number>): void {
  startWatchdog();
  pipe?.write(`${[...groups].join(' ')}\n`);
}

/**
 * From here on, the scratch folder goes even after such a kill. It is a second line of defence, so a run goes on without
 * it. Windows has none: Node puts its children in a job that ends with it.
 */
export function startWatchdog(): void {
  if (IS_WINDOWS || pipe) return;
  const watchdog = execa('/bin/sh', ['-c', SCRIPT, 'council-watchdog', scratchRoot()], {
    ...SYSTEM_SHELL,
    stdout: 'ignore',
    stderr: 'ignore',
    detached: true,
  });
  watchdog.unref();
  pipe = watchdog.stdin?.on('error', () => {});
}
