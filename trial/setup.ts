import { join, resolve } from 'node:path';
import { CouncilError } from '../src/common/errors.ts';
import { digest } from '../src/common/hash.ts';
import { insideOf } from '../src/common/paths.ts';
import type { Config, SeatRef } from '../src/config/config.ts';
import { findFolders } from '../src/config/folders.ts';
import { openContext } from '../src/engine/context.ts';
import { scriptFolders } from '../src/seats/registry.ts';
import { seatCouncil } from '../src/workflows/council/roster.ts';

export const PRESET = 'code-review';

export interface SetupFlags {
  config?: string;
  trust?: boolean;
  alone?: SeatRef;
  judge?: SeatRef;
  folder?: string;
  prove: boolean;
}

/** How one repository's cases are reviewed: by its settings of today, whatever an old commit held. */
export interface Setup {
  config: Config;
  /** Where the files that a seat's command names are sought. */
  scriptFolders: string[];
  members: SeatRef[];
  chairman: SeatRef;
  alone: SeatRef;
  judge: SeatRef;
  folder: string;
  /** Stands for the settings that bear on a result, so that none is taken from a trial with others. */
  key: string;
}

export async function readSetup(root: string, flags: SetupFlags): Promise<Setup> {
  const folders = await findFolders(root);
  const folder = resolve(flags.folder ?? join(folders.stateFolder, 'trial'));
  if (flags.folder && insideOf(root, folder) !== null)
    throw new CouncilError(
      `${folder} is inside ${root}, which a trial never changes.`,
      'Give --folder a place outside it.',
    );

  const configFile = flags.config && resolve(flags.config);
  const { project, seatRegistry, lifetime } = await openContext({
    folders,
    configFile,
    trust: flags.trust,
    flags: { prove: flags.prove },
  });
  try {
    if (flags.prove && project.config.setup) project.requireTrust({ commands: true });
    const { participants } = await seatCouncil(project.config, await project.preset(PRESET), seatRegistry, false);
    const seated = (wanted: string): SeatRef[] =>
      participants.filter(({ role }) => role === wanted).map(({ seat, model }) => ({ seat, model }));
    const [members, [chairman]] = [seated('member'), seated('chairman')];
    if (!members[0] || !chairman)
      throw new CouncilError(
        'No seat is ready, so there is nothing to measure.',
        '`council doctor` says how to add one.',
      );
    const { alone = members[0], judge = chairman } = flags;
    // Refuses an unknown or untrusted name before any turn is spent.
    for (const { seat } of [alone, judge]) seatRegistry.seat(seat);
    // Today's checks need not fit an old commit, and the seat alone has none.
    const config = { ...project.config, done_when: [] };
    const key = digest([{ ...config, timeout: 0, idle_timeout: 0, max_tokens: 0 }, members, chairman, alone]);
    return {
      config,
      scriptFolders: scriptFolders(folders, project.configFile),
      members,
      chairman,
      alone,
      judge,
      folder,
      key,
    };
  } finally {
    await lifetime.end();
  }
}
