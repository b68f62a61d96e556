import type { SealedGit } from '../../../builders/sealed-git.ts';
import { oneLine } from '../../../common/text.ts';
import type { CheckedCommand } from '../../../engine/work-checks.ts';
import { locationOf } from '../../../findings/finding.ts';
import { splitFields } from '../../../git/run.ts';
import type { Packet } from '../packet.ts';
import type { Phase } from '../plan/parse.ts';
import type { Carryforward, PatchTarget, Ruling } from '../ruling.ts';

/** How far from a target's lines a fix may stand and still be at that place. */
const REACH = 10;

/**
 * Compares the packet with what the commands really did. A phase's own verification must pass. A failure of
 * `done_when` that is older than the phase is carried forward, until the command passes.
 */
export function checkCommands(
  packet: Packet,
  results: readonly CheckedCommand[],
  { verification }: Phase,
  carryforwards: readonly Carryforward[],
): Pick<Ruling, 'targets' | 'carried' | 'cleared'> {
  const isLie = ({ command, state }: CheckedCommand): boolean =>
    // A command that cannot run here may well have run for the builder.
    state === 'failed' &&
    packet.verification.some((entry) => squeeze(entry.command) === squeeze(command) && entry.result === 'passed');
  const failing = results.filter(({ state }) => state !== 'passed');
  const older = failing.filter(
    (one) => one.state === 'failed' && one.failedBefore && !verification.includes(one.command) && !isLie(one),
  );
  const mended = results.filter(({ state }) => state === 'passed').map(describeOlder);
  return {
    targets: failing.filter((one) => !older.includes(one)).map((one) => targetOf(one, isLie(one))),
    carried: older.map(describeOlder),
    cleared: carryforwards.filter(({ text }) => mended.includes(text)).map(({ id }) => id),
  };
}

function describeOlder({ command }: CheckedCommand): string {
  return `\`${oneLine(command, 200)}\` fails, as it did before the phase began.`;
}

function targetOf({ command, state, output }: CheckedCommand, isLie: boolean): PatchTarget {
  const problem = state === 'failed' ? 'fails' : 'could not be run';
  return {
    file: null,
    line: null,
    defect_class: isLie ? 'falsified_packet' : 'verification_failure',
    title: `\`${oneLine(command, 200)}\` ${isLie ? 'is reported as passed, but fails' : problem}`,
    evidence: isLie ? `${output}\nThe gate runs it in a fresh tree, without the files that git ignores.` : output,
    place: null,
  };
}

export interface Comparison {
  git: SealedGit;
  /** The work as it is now. */
  tree: string;
  /** Changes here fix nothing, such as the packet's own. */
  ignored: readonly string[];
  /** The changed paths that a builder's name for a file stands for. */
  resolve(entry: string, paths: string[]): string[];
}

/** A target for each `applied` with no real change behind it. It keeps its place, so it stays to be fixed. */
export async function checkDispositions(
  packet: Packet,
  targets: readonly PatchTarget[],
  now: Comparison,
): Promise<PatchTarget[]> {
  const falsified: PatchTarget[] = [];
  for (const [index, target] of targets.entries()) {
    const { place } = target;
    const entry = packet.patch_dispositions[index];
    if (!place || entry?.disposition !== 'applied') continue;
    const names = await now.git.text(['diff-tree', '-r', '-z', '--name-only', place.tree, now.tree, '--']);
    const changed = splitFields(names).filter((path) => !now.ignored.includes(path));
    const [elsewhere] = entry.file ? now.resolve(entry.file, changed) : [];
    const isReal =
      (place.file === null ? changed.length > 0 : await changedAt(place.file, place.lines, place.tree, now)) ||
      (elsewhere !== undefined &&
        (await changedAt(elsewhere, entry.line ? [entry.line, entry.line] : null, place.tree, now)));
    if (isReal) continue;
    const where = place.file === null ? 'since' : `at ${locationOf({ path: place.file, line: target.line })}`;
    const charge = `Reported as applied, but nothing changed ${where}. If the fix is elsewhere, give its \`file\` and \`line\` in the disposition.`;
    const evidence = target.defect_class === 'falsified_packet' ? target.evidence : `${charge}\n${target.evidence}`;
    falsified.push({ ...target, defect_class: 'falsified_packet', evidence });
  }
  return falsified;
}

/** Blank lines and spaces at a line's end are no change. Indentation is. */
async function changedAt(
  file: string,
  lines: [number, number] | null,
  since: string,
  now: Comparison,
): Promise<boolean> {
  const flags = ['-r', '-U0', '--ignore-blank-lines', '--ignore-space-at-eol'];
  const patch = await now.git.text(['diff-tree', ...flags, since, now.tree, '--', `:(literal)${file}`]);
  if (/^(Binary files|new mode|new file|deleted file)/m.test(patch)) return true;
  return [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?/gm)].some(([, ...numbers]) => {
    const [from = 0, removed = 1, to = 0, added = 1] = numbers.map((number) => Number(number ?? 1));
    const isNear = (start: number, size: number): boolean =>
      lines === null || (start <= lines[1] + REACH && start + size >= lines[0] - REACH);
    return isNear(from, removed) || isNear(to, added);
  });
}

function squeeze(command: string): string {
  return command.replace(/^\$ |[`\s]/g, '');
}
