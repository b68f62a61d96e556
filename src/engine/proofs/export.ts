import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CouncilError } from '../../common/errors.ts';
import { isPresent } from '../../common/paths.ts';
import { oneLine } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import type { Finding } from '../../findings/finding.ts';
import { faultOfScript } from '../../proof/script.ts';

/** Writes a finding's script into the checkout, as the start of a regression test. It overwrites nothing. */
export function writeScript({ id, proof }: Finding, { repository }: Folders): string[] {
  if (!proof || !repository)
    throw new CouncilError(`${id} has no script to write.`, `\`council prove ${id}\` asks for one.`);
  const fault = faultOfScript(proof.script);
  if (fault) throw new CouncilError(`The script of ${id} cannot be written: ${fault}`, 'Ask for another.');
  const root = realpathSync(repository.root);
  for (const { path } of proof.script.files) {
    const name = oneLine(path, 120);
    if (isPresent(join(root, path)))
      throw new CouncilError(`${name} exists already.`, 'Move it away, and write the script again.');
    if (!isSafePlace(root, path)) {
      throw new CouncilError(
        `${name} is no place for a seat's file.`,
        `Copy what you need from \`council prove ${id}\`.`,
      );
    }
  }
  for (const { path, content } of proof.script.files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content, { flag: 'wx' });
  }
  return proof.script.files.map(({ path }) => path);
}

/** A seat chose the path. It may not lead through a link, or be one that editors, agents and tools load by themselves. */
function isSafePlace(root: string, path: string): boolean {
  let folder = dirname(join(root, path));
  while (!isPresent(folder)) folder = dirname(folder);
  const isLoaded = /(^|\/)(\.[^./]|node_modules\/|(council\.config\.ya?ml|(AGENTS|CLAUDE|GEMINI)\.md)$)/i.test(path);
  return !isLoaded && existsSync(folder) && realpathSync(folder) === folder;
}
