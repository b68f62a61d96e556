import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, gitBytes } from '../src/git/run.ts';
import { copyDependencies } from '../src/subject/checkout/copy.ts';
import { findInstalled } from '../src/subject/checkout/dependencies.ts';
import { NO_FETCH } from './history.ts';

// A true date would tell the two kinds of case apart, as a lasting commit is at least a year old. With a fixed one, a
// copy that is made again has the same ids, so its review can go on.
const IDENTITY = { NAME: 'Author', EMAIL: 'author@example.com', DATE: '2020-01-01T00:00:00Z' };
const AS_NOBODY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((role) =>
    Object.entries(IDENTITY).map(([key, value]) => [`GIT_${role}_${key}`, value]),
  ),
);

/** Makes `folder` a repository of two commits: the files before `commit`, and after it with its message. */
export async function makeBlindCopy(root: string, commit: string, folder: string): Promise<void> {
  const read = (...args: string[]): Promise<string> => git(root, args, NO_FETCH);
  const [before, after, message, format] = await Promise.all([
    read('rev-parse', `${commit}^^{tree}`),
    read('rev-parse', `${commit}^{tree}`),
    read('log', '-1', '--no-show-signature', '--format=%B', commit, '--'),
    read('rev-parse', '--show-object-format'),
  ]);
  const pack = await gitBytes(root, ['pack-objects', '-q', '--revs', '--stdout'], {
    ...NO_FETCH,
    input: `${before}\n${after}\n`,
  });

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const write = (args: string[], input?: string | Buffer): Promise<string> =>
    git(folder, args, { input, env: { ...AS_NOBODY, GIT_LFS_SKIP_SMUDGE: '1' } });
  await write(['init', '-q', '-b', 'change', '--template=', `--object-format=${format}`]);
  await write(['index-pack', '--stdin'], pack);
  const base = await write(['commit-tree', '--no-gpg-sign', before], 'Base');
  const change = await write(['commit-tree', '--no-gpg-sign', '-p', base, after], message);
  await write(['update-ref', '--stdin'], `create refs/heads/main ${base}\ncreate refs/heads/change ${change}\n`);
  await write(['read-tree', '-u', '--reset', 'HEAD']);
}

/** Gives a copy the checkout's installed dependencies, whose links and editable installs then lead to the copy's code. */
export async function addDependencies(root: string, folder: string, signal: AbortSignal): Promise<void> {
  const { dependencies } = await findInstalled(root);
  const copied = await copyDependencies(dependencies, { root, folder: realpathSync(folder), signal });
  mkdirSync(join(folder, '.git/info'), { recursive: true });
  writeFileSync(join(folder, '.git/info/exclude'), copied.map(({ path }) => `/${path}\n`).join(''));
}
