import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { CouncilError } from '../common/errors.ts';
import { digest } from '../common/hash.ts';
import { changesByHand } from '../git/incoming.ts';
import { withIndexCopy, writeTree } from '../git/index-copy.ts';
import type { ObjectStore } from '../git/objects.ts';
import { commitMessages } from '../git/revisions.ts';
import { git, splitFields, tryGit } from '../git/run.ts';
import { compareTrees } from '../git/trees.ts';
import { readChangedFiles } from './changed-files.ts';
import { noteOn } from './content.ts';
import { readHistory } from './history.ts';
import { namedOnly, SKIPPED } from './skip.ts';
import type { SubjectFile, UnscreenedSubject } from './subject.ts';
import type { Range } from './target.ts';
import { type FrozenTree, freezeCheckout, listOwnDirty, type Setting } from './working-tree.ts';

const MOST_MESSAGES = 50;
const SUBMODULE_NOTE =
  'Submodules are out of view: their code exists although their folders are absent, and edits inside them are not reviewed.';

export async function draftChange(store: ObjectStore, range: Range, setting: Setting): Promise<UnscreenedSubject> {
  const { root } = store;
  const { base, head, branch, isBranch, incoming } = range;
  const [{ tree, isCheckout, leftOut, notes }, messages] = await Promise.all([
    withIndexCopy(store, (copy) => freezeSource(copy, range, setting)),
    commitMessages(store, range, MOST_MESSAGES + 1),
  ]);
  const changes = await (incoming && base
    ? changesByHand(store, base, incoming, tree)
    : compareTrees(store, base, tree));
  const [changed, earlier] = await Promise.all([
    readChangedFiles(store, { base, tree }, changes, setting.config, setting.paths),
    isBranch && base && head && base !== head ? readHistory(store, { base, head }, changes) : null,
  ]);
  const ignored = range.source === 'checkout' ? await findNewlyIgnored(root, changed.files) : [];
  const listed = new Set(changed.files.map(({ path }) => path));
  const files = [...changed.files, ...[...leftOut, ...ignored].filter(({ path }) => !listed.has(path))];
  const hasSubmodules =
    existsSync(join(root, '.gitmodules')) || files.some(({ skipped }) => skipped === SKIPPED.submodule);
  return {
    kind: 'change',
    description: range.description,
    snapshot: { root, base, head, branch, tree, isCheckout },
    files,
    history: earlier?.history,
    background: [...(range.background ?? []), ...messages.slice(-MOST_MESSAGES)],
    notes: [
      ...(range.notes ?? []),
      ...notes,
      ...changed.notes,
      ...(earlier?.notes ?? []),
      ...(hasSubmodules ? [SUBMODULE_NOTE] : []),
      ...(messages.length > MOST_MESSAGES ? [`Only the newest ${MOST_MESSAGES} commit messages are given.`] : []),
    ],
  };
}

async function freezeSource(
  copy: ObjectStore,
  { source, base, head, tree: given, hasFrozenBase }: Range,
  setting: Setting,
): Promise<FrozenTree> {
  if (source === 'checkout') return freezeCheckout(copy, setting, !hasFrozenBase, base);
  const dirty = await listOwnDirty(copy, setting.folders);
  if (source === 'commit') {
    const tree = await git(copy.root, ['rev-parse', `${given ?? head}^{tree}`], { env: copy.env });
    return { tree, isCheckout: dirty.length === 0 && (await writeTree(copy)) === tree, leftOut: [], notes: [] };
  }
  const conflicted = dirty.filter(({ state }) => state === 'conflicted').map(({ path }) => path);
  const [conflicts] = noteOn(conflicted, 'The staged changes have unresolved conflicts');
  if (conflicts) throw new CouncilError(conflicts, 'Resolve them and `git add` the files, or use --uncommitted.');
  return { tree: await writeTree(copy), isCheckout: dirty.length === 0, leftOut: [], notes: [] };
}

/** Untracked files and folders that a new ignore rule hides. They are named but not sent: they may be private. */
async function findNewlyIgnored(root: string, files: SubjectFile[]): Promise<SubjectFile[]> {
  const rules = new Set(
    files
      .filter(({ path }) => posix.basename(path) === '.gitignore')
      .flatMap(({ path, hunks }) =>
        hunks.flatMap(({ lines }) =>
          lines.filter((line) => line[0] === '+').map((line) => `${path}\0${line.slice(1).trim()}`),
        ),
      ),
  );
  if (rules.size === 0) return [];
  const input = await git(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  // Four fields a path: the ignore file, its line, the rule and the path.
  const fields = splitFields((await tryGit(root, ['check-ignore', '-v', '-z', '--stdin'], { input })) ?? '');
  return fields
    .filter((_, index) => index % 4 === 3 && rules.has(`${fields[index - 3]}\0${fields[index - 1]}`))
    .map((path) => namedOnly(path, SKIPPED.ignored, digest(path)));
}
