// The licences of the libraries whose code is in the bundle, which ship with it.
import { readdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { root } from './install.mjs';

export function noticesOf(modules) {
  const folders = new Set(modules.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = new Set([...folders].map((folder) => noticeOf(resolve(root, folder))).sort());
  return ['council bundles these libraries.\n', ...notices].join(`\n${'-'.repeat(79)}\n`);
}

function noticeOf(folder) {
  const { name, version, license, author, repository } = JSON.parse(readFileSync(resolve(folder, 'package.json')));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)\b/i.test(file))
    .map((file) => readFileSync(resolve(folder, file), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const credit = [author?.name ?? author, repository?.url ?? repository].filter(Boolean).join(', ');
  const body = texts.join('\n\n') || `Its package holds no licence text. By ${credit}`;
  return `${name} ${version} (${license ?? 'see below'})\n\n${body}\n`;
}
