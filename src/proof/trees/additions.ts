// The top layer of a run's tree: what differs from one run to the next.
import { mkdirSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { ProofScript } from '../../findings/proof.ts';
import { isWithin } from '../../subject/checkout/dependencies.ts';
import { asComment } from '../comments.ts';
import { copyInto, isRealFile, isTaken, removeFolder, writeInto } from '../folders.ts';
import type { Content } from '../sandbox/box.ts';
import { faultOfPath, treePath } from '../script.ts';
import type { Side, SideName, Trees } from './prepare.ts';
import { setTimes } from './times.ts';

/** Lines `line` to `endLine` (from 1) of a file of the change become `text`. */
export interface LineEdit {
  path: string;
  line: number;
  endLine: number;
  text: string;
}

/** New bytes for a file of the tree. */
export interface Rewrite {
  path: string;
  bytes: Buffer;
  mode: number;
  /** Whether a build has to notice it. */
  isEdit: boolean;
}

/** What the box holds for one run. */
export async function contentsFor(
  trees: Trees,
  side: Side,
  script: ProofScript,
  rewrites: Rewrite[],
): Promise<Content[]> {
  const top = join(trees.sandbox.site, 'additions');
  await removeFolder(top);
  mkdirSync(top);
  if (side.own) await copyInto(side.own, top);
  for (const { path, content } of script.files) writeInto(top, treePath(path), content);
  for (const { path, bytes, mode } of rewrites) writeInto(top, path, bytes, mode);
  setTimes(top, trees.time);
  for (const { path, isEdit } of rewrites) if (isEdit) utimesSync(join(top, path), new Date(), new Date());
  return [{ path: 'tree', layers: [top, side.folder] }, ...side.contents];
}

/** The first of a script's files that would replace something of the project's. */
export function findTaken({ files }: ProofScript, sides: Side[]): string | null {
  const isTakenOn = (side: Side, path: string): boolean =>
    foldersOf(side).some((folder) => isTaken(folder, path)) ||
    side.contents.some((content) => isWithin(`tree/${path}`, content.path) || isWithin(content.path, `tree/${path}`));
  return files.map(({ path }) => treePath(path)).find((path) => sides.some((side) => isTakenOn(side, path))) ?? null;
}

/** A side's modified files, each with the other side's text in a comment at its end. */
export function commentedFiles({ base, change, modified }: Trees, name: SideName): Rewrite[] {
  if (!base) return [];
  const [side, other] = name === 'base' ? [base, change] : [change, base];
  return modified.flatMap((path) => {
    const [own, theirs] = [readFile(side, path), readFile(other, path)];
    // As Latin-1, in which every byte survives.
    const comment = theirs && !theirs.bytes.includes(0) && asComment(path, theirs.bytes.toString('latin1'));
    return own && comment ? { ...own, bytes: Buffer.concat([own.bytes, Buffer.from(comment, 'latin1')]) } : [];
  });
}

/** Null when the file has no such lines. */
export function editedFile(side: Side, { path, line, endLine, text }: LineEdit): Rewrite | null {
  const file = faultOfPath(path) ? null : readFile(side, treePath(path));
  const lines = file?.bytes.toString('latin1').split(/(?<=\n)/) ?? [];
  if (!file || !(line >= 1 && line <= endLine && endLine <= lines.length)) return null;
  const feed = lines[0]?.endsWith('\r\n') ? '\r\n' : '\n';
  const added = text === '' ? '' : `${text.replace(/\r?\n$/, '')}\n`.replace(/\r?\n/g, feed);
  const edited = lines.toSpliced(line - 1, endLine - line + 1, Buffer.from(added).toString('latin1'));
  return { ...file, bytes: Buffer.from(edited.join(''), 'latin1'), isEdit: true };
}

function readFile(side: Side, path: string): Rewrite | null {
  const folder = foldersOf(side).find((one) => isRealFile(one, path));
  if (!folder) return null;
  return { path, bytes: readFileSync(join(folder, path)), mode: statSync(join(folder, path)).mode, isEdit: false };
}

export function foldersOf({ own, folder }: Side): string[] {
  return own ? [own, folder] : [folder];
}

/** The script without the files that the tree now holds unchanged, as when it was kept as a regression test. */
export function withoutKept(script: ProofScript, side: Side): ProofScript {
  const isKept = (path: string, content: string): boolean =>
    !faultOfPath(path) && readFile(side, treePath(path))?.bytes.toString() === content;
  return { ...script, files: script.files.filter(({ path, content }) => !isKept(path, content)) };
}
