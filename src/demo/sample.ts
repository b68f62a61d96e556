import { cpSync, existsSync, readdirSync } from 'node:fs';
import { assetPath } from '../assets.ts';
import { CouncilError } from '../common/errors.ts';
import { git } from '../git/run.ts';

// The user's own git settings, such as hooks and signing, have no say in the sample.
const ENV = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'council demo',
  GIT_AUTHOR_EMAIL: 'demo@example.com',
  GIT_COMMITTER_NAME: 'council demo',
  GIT_COMMITTER_EMAIL: 'demo@example.com',
};

export type SampleBranch = 'main' | 'login';

/** A real repository whose `login` branch adds a few bugs to `main`. */
export async function createSample(folder: string, branch: SampleBranch): Promise<void> {
  if (existsSync(folder) && readdirSync(folder).length > 0) {
    throw new CouncilError(`${folder} is not empty.`, 'Name a new folder for the sample repository, or none.');
  }
  const run = (...args: string[]): Promise<string> => git(folder, args, { env: ENV });
  cpSync(assetPath('demo/before'), folder, { recursive: true });
  await run('init', '-q', '-b', 'main');
  await run('add', '-f', '.');
  await run('commit', '-q', '-m', 'Start the shop');
  if (branch === 'main') return;
  await run('checkout', '-q', '-b', 'login');
  cpSync(assetPath('demo/after'), folder, { recursive: true });
  await run('add', '-f', '.');
  await run('commit', '-q', '-m', 'Add login, and retry failed mail');
}
