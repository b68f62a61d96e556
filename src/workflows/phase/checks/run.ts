import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { listChanged } from '../../../builders/changes.ts';
import type { RunContext } from '../../../engine/context.ts';
import type { Subject } from '../../../subject/subject.ts';
import type { CommandResult } from '../ruling.ts';
import type { PhaseState } from '../state.ts';
import { folderOf, freezeTree, openFrozen, runCommands, type Watch } from '../work.ts';

export interface Checked {
  commands: CommandResult[];
  /** What the commands write now, they also wrote when the builder ran them, so it need not list these. */
  written: string[];
}

/** Runs a phase's commands on the work, and sees which files they write, even with the same content. */
export async function runChecks(
  { state, verification, subject }: { state: PhaseState; verification: readonly string[]; subject: Subject },
  context: RunContext,
  watch: Watch,
): Promise<Checked> {
  if (verification.length === 0) return { commands: [], written: [] };
  const writtenAt = (path: string): number | null => {
    const file = join(folderOf(state), path);
    return existsSync(file) ? lstatSync(file).mtimeMs : null;
  };
  const times = new Map(subject.files.map(({ path }) => [path, writtenAt(path)]));
  const commands = await runCommands(verification, state, context, watch);
  const written = [...times.keys()].filter((path) => writtenAt(path) !== times.get(path));
  if (state.worktree || !subject.snapshot) return { commands, written };
  const changed = await listChanged(await openFrozen(context), subject.snapshot.tree, (await freezeTree(context)).tree);
  return { commands, written: [...new Set([...written, ...changed.map(({ path }) => path)])] };
}
