import { join } from 'node:path';
import { messageOf } from '../../common/errors.ts';
import { isPresent } from '../../common/paths.ts';
import type { Environment } from '../../process/launch.ts';
import type { CheckResult } from '../floor/check-command.ts';
import { type BrokenEnvironment, type CheckCommand, runCheckCommand } from '../floor/check-command.ts';
import { maskSecrets } from '../secrets/scan.ts';
import { copyDependencies } from './copy.ts';
import type { Dependency, Installed } from './dependencies.ts';
import { activeEnvironments, treeVariables } from './variables.ts';

export interface TreePreparation extends Omit<CheckCommand, 'command' | 'variables'> {
  installed: Installed;
  setup: string | null;
}

export type PreparedTree =
  { variables: Environment; hasCopies: boolean } | { broken: BrokenEnvironment; output: string };

/**
 * Makes a fresh tree fit for commands. `setup` goes first, as it may well install or link dependencies itself, and the
 * tree then gets a copy of the checkout's for each ecosystem that it left out.
 */
export async function prepareTree({ installed, setup, ...terms }: TreePreparation): Promise<PreparedTree> {
  const { folder, signal } = terms;
  const copied: Dependency[] = [];
  const copy = async (dependencies: Dependency[]): Promise<number> =>
    copied.push(...(await copyDependencies(dependencies, { root: installed.root, folder, signal })));
  const active = activeEnvironments(installed);
  const rest = installed.dependencies.filter((dependency) => !active.includes(dependency));
  const variables = await treeVariables(installed, folder);

  const runSetup = async (command: string): Promise<CheckResult> => {
    // Without a copy of its own, its `pip` would install into the user's environment.
    const before = await copy(active);
    const absent = rest.filter(({ path }) => !isPresent(join(folder, path)));
    const first = await runCheckCommand({ ...terms, command, variables });
    if (first.state === 'not_run' && !first.broken) return first;
    const made = absent.filter(({ path }) => isPresent(join(folder, path)));
    const after = await copy(absent.filter((one) => !made.some(({ ecosystem }) => ecosystem === one.ecosystem)));
    // One that generates code needs them as much as a check does.
    return first.state === 'passed' || after === before ? first : runCheckCommand({ ...terms, command, variables });
  };

  try {
    if (!setup) await copy(installed.dependencies);
    else {
      const { state, output } = await runSetup(setup);
      const reason = '`setup` did not succeed in a fresh worktree.';
      const remedy = `Make \`${await maskSecrets(setup)}\` work in a fresh checkout, or change \`setup\`.`;
      if (state !== 'passed') return { broken: { cause: 'setup', reason, remedy }, output };
    }
    return { variables, hasCopies: copied.length > 0 };
  } catch (error) {
    const reason = "The checkout's installed dependencies could not be copied.";
    const remedy = 'Make room on the disk, or have `setup` install them.';
    return { broken: { cause: 'no_tree', reason, remedy }, output: messageOf(error) };
  }
}
