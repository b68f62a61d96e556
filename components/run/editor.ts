import { existsSync, readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { execa, parseCommandString } from 'execa';
import { CouncilError } from '../../src/common/errors.ts';
import type { Evidence } from '../../src/findings/finding.ts';
import { inRealFile } from '../../src/findings/finding.ts';
import { readNotebook } from '../../src/subject/notebook.ts';
import type { Subject } from '../../src/subject/subject.ts';
import type { Controls } from '../app/controls.ts';

export function editorRefusal({ state, path }: Evidence): string | null {
  // Only a checked citation's path is known to lie within the subject.
  return path !== null && (state === 'holds' || state === 'outside')
    ? null
    : 'This finding has no checked place to open.';
}

export async function openInEditor(controls: Controls, subject: Subject, evidence: Evidence): Promise<void> {
  const { path } = evidence;
  const file = resolve(subject.snapshot?.root ?? '', path ?? '');
  if (!existsSync(file)) return controls.say(`${path} is not in this checkout.`, 'warn');
  const editor =
    process.env.VISUAL?.trim() || process.env.EDITOR?.trim() || (process.platform === 'win32' ? 'notepad' : 'vi');
  const [program = '', ...args] = parseCommandString(editor);
  await controls.device.lend(async () => {
    const result = await execa(program, [...args, ...placeArguments(program, file, lineOnDisk(file, evidence) ?? 1)], {
      stdio: 'inherit',
      reject: false,
    });
    if (result.code)
      throw new CouncilError(`The editor "${program}" did not start (${result.code}).`, 'Set EDITOR to your editor.');
  });
}

/** A notebook on the disk may have other outputs than the reviewed one, as with nbstripout, and then its lines have moved. */
export function lineOnDisk(file: string, evidence: Evidence): number | null {
  const isSource = evidence.side === 'new' && evidence.excerpt.some(({ cell }) => cell);
  const place = isSource ? readNotebook(readFileSync(file))?.places[(evidence.line ?? 0) - 1] : undefined;
  return place?.line ?? inRealFile(evidence).line;
}

function placeArguments(program: string, file: string, line: number): string[] {
  const name = basename(program).toLowerCase();
  if (/^(code|codium|cursor|windsurf)\b/.test(name)) return ['--goto', `${file}:${line}`];
  if (/^(subl|zed|hx|helix)\b/.test(name)) return [`${file}:${line}`];
  return name.startsWith('notepad') ? [file] : [`+${line}`, file];
}
