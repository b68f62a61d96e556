import { createHash, generateKeyPairSync } from 'node:crypto';

let drawn = 0;

/** Test files share this module, and a file's values must not depend on which files ran before it. */
export function restartNoise() {
  drawn = 0;
}

/** A new made-up value each time. */
export function noise(length) {
  const hash = createHash('sha512').update(String(drawn++));
  return hash.digest('base64').replace(/\W/g, '').slice(0, length);
}

export const githubToken = () => `ghp${'_'}${noise(36)}`;

export const privateKey = () =>
  generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' }).trim();
