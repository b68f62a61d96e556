import { type Command, Option } from 'commander';
import { CouncilError } from '../../common/errors.ts';
import { type Folders, findFolders } from '../../config/folders.ts';
import { loadProject } from '../../config/project.ts';
import { describeGrants, type Grant } from '../../config/trust/grants.ts';
import { rememberTrust, revokeTrust } from '../../config/trust/store.ts';
import { tryGit } from '../../git/run.ts';
import { addConfigOptions, addExamples, type ConfigFlags, textOrJson } from '../options.ts';
import { print } from '../output/print.ts';

interface TrustFlags extends ConfigFlags {
  show?: boolean;
  revoke?: boolean;
  from?: string;
  format: string;
}

const NOTHING_ASKED =
  'Nothing here needs trust: the project runs no program, names no URL, passes on no variable and picks no paid API.';

export function define(command: Command): void {
  command
    .option('--show', 'show what the project asks for, and change nothing')
    .option('--from <ref>', 'read the configuration as of this commit, as a gate does from its base')
    .addOption(new Option('--revoke', 'forget all trust in this repository').conflicts(['show', 'from']))
    .addOption(textOrJson())
    .action(trust);
  addExamples(addConfigOptions(command), ['council trust --show', 'council trust', 'council trust --revoke']);
}

async function trust({ show, revoke, from, config, format }: TrustFlags): Promise<void> {
  const folders = await findFolders();
  if (revoke) {
    revokeTrust(folders);
    return print({ format }, { trusted: [], untrusted: [] }, () => ['Nothing in this repository is trusted any more.']);
  }

  const revision = from === undefined ? undefined : await resolveCommit(folders, from);
  const { grants, untrusted } = await loadProject({ folders, configFile: config, revision });
  if (!show && untrusted.length > 0) await rememberTrust(folders, untrusted);

  const earlier = grants.filter((grant) => !untrusted.includes(grant));
  const text = [
    ...section('Trusted already:', earlier),
    ...section(show ? 'Not trusted:' : 'Trusted from now on, in this repository:', untrusted),
    show
      ? '`council trust` accepts all of it.'
      : 'A change to any of it asks again. `council trust --revoke` undoes this.',
  ];
  const nothing = config ? 'A file named with --config is trusted as it is.' : NOTHING_ASKED;
  const json = show ? { trusted: earlier, untrusted } : { trusted: grants, untrusted: [] };
  print({ format }, json, () => (grants.length > 0 ? text : [nothing]));
}

function section(heading: string, grants: readonly Grant[]): string[] {
  return grants.length > 0 ? [heading, describeGrants(grants)] : [];
}

async function resolveCommit(folders: Folders, ref: string): Promise<string> {
  const commit = await tryGit(folders.cwd, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  if (!commit)
    throw new CouncilError(`--from ${ref} is not a commit of this repository.`, 'Name a branch or a commit.');
  return commit;
}
