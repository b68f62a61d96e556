import { existsSync, readFileSync } from 'node:fs';
import { listOf } from '../../common/text.ts';
import { findProgram } from '../../process/find-program.ts';
import { IS_LINUX } from '../../process/system.ts';
import { SYSTEM_SHELL } from '../../process/tree.ts';

export interface SandboxProblem {
  reason: string;
  remedy: string;
}

const INSTALLERS = {
  'apt-get': 'sudo apt-get install -y',
  dnf: 'sudo dnf install -y',
  pacman: 'sudo pacman -S --needed',
  zypper: 'sudo zypper install -y',
  apk: 'sudo apk add',
};
const PACKAGES = { bwrap: 'bubblewrap', unshare: 'util-linux', bash: 'bash', which: 'which' };
/** Settings of the kernel that forbid user namespaces, with the value that does and one that does not. */
const SWITCHES: [name: string, closed: string, open: string][] = [
  ['kernel.apparmor_restrict_unprivileged_userns', '1', '0'],
  ['kernel.unprivileged_userns_clone', '0', '1'],
  ['user.max_user_namespaces', '0', '15000'],
];

/** What can be told without starting anything. */
export function findMissing(): SandboxProblem | null {
  if (process.platform === 'darwin') return null;
  if (!IS_LINUX) {
    const system = process.platform === 'win32' ? 'Windows' : process.platform;
    return {
      reason: `There is no sandbox for proofs on ${system}.`,
      remedy: 'Run council on Linux, in WSL 2 or on macOS.',
    };
  }
  const missing = Object.entries(PACKAGES)
    .filter(([program]) => !findProgram(program, program === 'unshare' ? SYSTEM_SHELL.env : process.env))
    .map(([, name]) => name);
  if (missing.length === 0) return null;
  const names = listOf(missing.map((name) => `\`${name}\``));
  const installer = Object.entries(INSTALLERS).find(([program]) => findProgram(program, SYSTEM_SHELL.env))?.[1];
  return {
    reason: `The sandbox needs ${names}, which ${missing.length > 1 ? 'are' : 'is'} not installed.`,
    remedy: installer ? `Run \`${installer} ${missing.join(' ')}\`.` : `Install ${names}.`,
  };
}

export function explainFailure(message: string, read: (name: string) => string | null = readSwitch): SandboxProblem {
  const reason = `The sandbox did not start: ${message}`;
  const found = SWITCHES.find(([name, closed]) => read(name) === closed);
  if (found) {
    const setting = `${found[0]}=${found[2]}`;
    const remedy = `This system restricts user namespaces. Run \`sudo sysctl -w ${setting}\`, and put \`${setting}\` in /etc/sysctl.d/60-council.conf to keep it.`;
    return { reason, remedy };
  }
  const remedy = IS_LINUX
    ? 'It needs user namespaces. Run council outside any other sandbox, or start its container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.'
    : 'Run council outside any other sandbox.';
  return { reason, remedy };
}

function readSwitch(name: string): string | null {
  const file = `/proc/sys/${name.replace('.', '/')}`;
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : null;
}
