import type { Environment } from '../process/launch.ts';

const EVERY_SEAT = new RegExp(
  `^(${[
    'HOME|PATH|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LANGUAGE|LC_.+|XDG_.+|DBUS_SESSION_BUS_ADDRESS',
    '(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS)_CA_BUNDLE',
    'USERPROFILE|(LOCAL)?APPDATA|PROGRAMDATA|PROGRAMFILES|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|PATHEXT|TEMP|TMP',
  ].join('|')})$`,
  'i',
);

/**
 * A seat's whole environment: what any program needs, its own vendor's variables and those that the user listed.
 * COUNCIL_SEAT tells a hook or a nested council that it runs inside a seat.
 */
export function seatEnvironment(vendor: RegExp | null, listed: readonly string[] = []): Environment {
  const passed = Object.entries(process.env).filter(
    ([name]) => EVERY_SEAT.test(name) || vendor?.test(name) || listed.includes(name),
  );
  return { ...Object.fromEntries(passed), COUNCIL_SEAT: '1' };
}

export function isInsideSeat(): boolean {
  return Boolean(process.env.COUNCIL_SEAT);
}
