// What the library leaves open on Linux. Each folder that it hides is a writable one in memory, of any size, and when
// council runs as root, so are the kernel's settings in /proc.
import { join } from 'node:path';
import { isWithin } from '../../subject/checkout/dependencies.ts';
import { type Access, findBubblewrap, quote } from './confine.ts';

const NOBODY = 65534;
const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty'].map((name) => `/dev/${name}`);

/** The ids that a run sees as its own. Root would keep its capabilities in each namespace. */
export function runIds(): [user: string, group: string] {
  return [String(process.getuid?.() || NOBODY), String(process.getgid?.() || NOBODY)];
}

/**
 * A command line, for within the library's sandbox, that starts `command` where all but the writable folders is
 * read-only, /tmp and /dev/shm are folders of the box, and nothing can be mounted.
 */
export function seal(command: string[], box: string, { readable, writable }: Access): string {
  const [user, group] = runIds();
  const mounts = [
    ['--ro-bind', '/', '/', '--dev-bind', '/dev', '/dev', '--remount-ro', '/dev'],
    ['--unshare-pid', '--proc', '/proc', '--remount-ro', '/proc'],
    ['--bind', join(box, 'shm'), '/dev/shm', '--bind', join(box, 'shared'), '/tmp'],
    ...readable.filter((path) => isWithin(path, '/tmp')).map((path) => ['--ro-bind-try', path, path]),
    ...writable.map((path) => ['--bind', path, path]),
  ].flat();
  const script = [
    'set -e',
    // The setting is that of the namespace just made, and bubblewrap uses up the one that it allows.
    'echo 1 >/proc/sys/user/max_user_namespaces',
    // Root owns the machine's devices, and could change their modes.
    ...(process.getuid?.() === 0 ? DEVICES.map((device) => `mount -n -o remount,bind,ro ${device}`) : []),
    `exec ${quote(findBubblewrap(), '--unshare-user', '--uid', user, '--gid', group, '--cap-drop', 'ALL', ...mounts)} -- "$@"`,
  ];
  return `unshare --user --map-root-user --mount /bin/sh -c ${quote(script.join('\n'), 'sh', ...command)}`;
}
