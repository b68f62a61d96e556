import { existsSync, readdirSync, readFileSync } from 'node:fs';

export const IS_LINUX = process.platform === 'linux';

const LINUX = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/nix/store', '/gnu/store'];
const MACOS = [
  ['/usr', '/bin', '/sbin', '/nix/store', '/System/Library', '/System/Cryptexes', '/System/Volumes/Preboot'],
  ['/Library/Apple', '/Library/Developer', '/Library/Frameworks', '/Library/Java', '/Applications/Xcode.app'],
  ['/private/var/select', '/private/var/db/dyld', '/private/var/db/timezone', '/private/var/db/xcode_select_link'],
].flat();
const HOMEBREW = ['/opt/homebrew', '/home/linuxbrew/.linuxbrew'].flatMap((prefix) =>
  ['bin', 'Cellar', 'include', 'lib', 'opt', 'share'].map((name) => `${prefix}/${name}`),
);
// The rest of /etc is where services keep their passwords, and where containers get their secrets.
const SETTINGS =
  /^(ld[.-].*|alternatives|passwd|group|hosts|host\.conf|nsswitch\.conf|localtime|timezone|protocols|services|mime\.types|magic|fonts|terminfo|crypto-policies|debian_version|(java|python|perl|php|ruby|clang).*|R)$/;
const CERTIFICATES = ['ssl/certs', 'ssl/cert.pem', 'ssl/openssl.cnf', 'pki/ca-trust', 'pki/tls/openssl.cnf'];

export const SYSTEM_PATH = ['/usr/local/bin', '/usr/bin', '/bin'];

/** What any program needs to start. */
export function systemFolders(): string[] {
  const etc = IS_LINUX ? '/etc' : '/private/etc';
  const settings = [...readdirSync(etc).filter((name) => SETTINGS.test(name)), ...CERTIFICATES];
  const all = [...(IS_LINUX ? LINUX : MACOS), ...HOMEBREW, ...settings.map((name) => `${etc}/${name}`)];
  return all.filter((path) => existsSync(path));
}

/** What may lie within those folders and is no part of the system: settings, data, projects and mounted secrets. */
export function privateInSystem(): string[] {
  const usual = ['/usr/etc', '/usr/local/etc', '/usr/local/var', '/usr/src', '/usr/local/src'];
  // Kubernetes, Docker and systemd all mount a secret from memory, wherever they are told to.
  const rows = IS_LINUX ? readFileSync('/proc/self/mounts', 'utf8').matchAll(/^\S+ (\S+) (tmpfs|ramfs) /gm) : [];
  return [...usual, ...Array.from(rows, ([, place = '']) => place.replaceAll('\\040', ' '))];
}
