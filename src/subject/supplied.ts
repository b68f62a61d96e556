import { basename, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { count } from '../common/text.ts';
import { withIndexCopy, writeTree } from '../git/index-copy.ts';
import { type ObjectStore, openObjects } from '../git/objects.ts';
import { tryGit } from '../git/run.ts';
import { decodeText } from './content.ts';
import { type Document, describeDocuments, loadDocuments, STDIN_NAME } from './documents.ts';
import { patchText, readPatch } from './patch.ts';
import { readPatchedNotebooks } from './patched-notebooks.ts';
import { readInput } from './stdin.ts';
import type { Snapshot, UnscreenedSubject } from './subject.ts';
import type { ResolvedSelection } from './target.ts';
import { freezeCheckout, type Setting } from './working-tree.ts';

const PATCH_START = /^(diff --(git|cc) |--- .*\n\+\+\+ .*\n@@ )/m;
const UNFIT_NOTE = 'The patch does not fit this checkout, so it is reviewed without the code around it.';

/** A subject that the user supplied: a patch, documents or a bare question. */
export async function draftSupplied(target: ResolvedSelection, setting: Setting): Promise<UnscreenedSubject> {
  const { selection } = target;
  if (selection.kind === 'patch') {
    const file = selection.path === '-' ? '-' : resolve(setting.folders.cwd, selection.path);
    return draftPatch(
      { path: file === '-' ? STDIN_NAME : basename(file), bytes: await readInput(file) },
      target,
      setting,
    );
  }
  if (selection.kind === 'files') return draftDocuments(await loadDocuments(selection.paths, setting), target, setting);
  if (selection.kind === 'piped') {
    const piped = { path: STDIN_NAME, bytes: selection.bytes };
    return isPatch(piped.bytes) ? draftPatch(piped, target, setting) : draftDocuments([piped], target, setting);
  }
  const snapshot = await freezeSurroundings(target, setting);
  return { kind: 'question', description: 'a question', snapshot, files: [], background: [], notes: [] };
}

/** Whether piped text is a patch. A document that shows one in a code fence is not. */
function isPatch(bytes: Uint8Array): boolean {
  const text = stripVTControlCharacters(decodeText(bytes.subarray(0, 2 ** 18)));
  const start = text.search(PATCH_START);
  const fences = text.slice(0, start).match(/^(```|~~~)/gm) ?? [];
  return start >= 0 && fences.length % 2 === 0;
}

async function draftDocuments(
  documents: Document[],
  target: ResolvedSelection,
  setting: Setting,
): Promise<UnscreenedSubject> {
  const description =
    documents.length > 3 ? count(documents.length, 'file') : documents.map(({ path }) => path).join(', ');
  const described = describeDocuments(documents);
  return {
    kind: 'documents',
    description,
    ...described,
    snapshot: await freezeSurroundings(target, setting),
    background: [],
  };
}

async function draftPatch(
  { path, bytes }: Document,
  target: ResolvedSelection,
  setting: Setting,
): Promise<UnscreenedSubject> {
  const { files: raw, notes } = readPatch(path, bytes, setting.config);
  const snapshot = raw.length > 0 ? await freezeSurroundings(target, setting, bytes) : null;
  const files = await readPatchedNotebooks(raw, snapshot, setting.folders);
  if (target.range && files.length > 0 && !snapshot) notes.push(UNFIT_NOTE);
  return { kind: 'patch', description: `the patch in ${path}`, snapshot, files, background: [], notes };
}

/** The checkout as it stands, or as it would stand with `patch`. Null outside a repository, or where that does not fit. */
async function freezeSurroundings(
  { range }: ResolvedSelection,
  setting: Setting,
  patch?: Uint8Array,
): Promise<Snapshot | null> {
  const { repository, stateFolder } = setting.folders;
  if (!range || !repository) return null;
  return withIndexCopy(openObjects(repository, stateFolder), async (copy) => {
    const { tree } = await freezeCheckout(copy, setting, false);
    const patched = patch ? await applyPatch(copy, tree, patch) : tree;
    const { base, head, branch } = range;
    return patched ? { root: repository.root, base, head, branch, tree: patched, isCheckout: patched === tree } : null;
  });
}

async function applyPatch(copy: ObjectStore, tree: string, patch: Uint8Array): Promise<string | null> {
  // Git takes a patch's line ends literally, and an editor may have changed them or added a byte order mark.
  for (const input of [patch, patchText(patch)]) {
    const applies = async (...flags: string[]): Promise<boolean> =>
      (await tryGit(copy.root, ['apply', '--cached', '--whitespace=nowarn', ...flags], { env: copy.env, input })) !==
      null;
    // The usual case is `git diff | council`, where the checkout holds the patch already.
    if (await applies('--reverse', '--check')) return tree;
    if (await applies()) return writeTree(copy);
  }
  return null;
}
