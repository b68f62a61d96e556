import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findRepository } from '../src/git/repository.ts';
import { Lifetime } from '../src/process/lifetime.ts';
import { scratchFolder } from '../src/process/scratch.ts';
import { createSeatRegistry } from '../src/seats/registry.ts';
import { type Councils, openCouncils } from '../src/workflows/council/councils.ts';
import { makeBlindCopy } from './blind-copy.ts';
import type { Trial } from './results.ts';

/** Runs `work` with a gate on a two-commit copy of `commit`. The copy goes afterwards; the runs in `folder` stay. */
export async function withCopy<T>(
  { repository: root, setup }: Trial,
  commit: string,
  { folder, outer }: { folder: string; outer: Lifetime },
  work: (councils: Councils) => Promise<T>,
): Promise<T> {
  const [cwd, stateFolder] = [join(folder, 'project'), join(folder, 'state')];
  const within = new Lifetime(outer);
  within.onEnd(() => rmSync(cwd, { recursive: true, force: true }));
  try {
    within.signal.throwIfAborted();
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    await makeBlindCopy(root, commit, cwd);
    // The settings come as flags. An empty file takes the place of whatever the old commit configured.
    const settingsFolder = scratchFolder('settings');
    const configFile = join(settingsFolder, 'empty.yaml');
    writeFileSync(configFile, '{}');
    const councils = await openCouncils({
      folders: { cwd, repository: await findRepository(cwd), settingsFolder, stateFolder },
      configFile,
      flags: setup.config,
      seatRegistry: createSeatRegistry(setup.config, setup.scriptFolders),
      selection: { kind: 'commit', ref: 'HEAD' },
      ci: true,
      fresh: true,
      within,
    });
    return await work(councils);
  } finally {
    await within.end();
  }
}
