import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { CouncilError, EXIT } from '../common/errors.ts';
import type { Folders } from '../config/folders.ts';
import type { RunContext } from './context.ts';
import type { Participant } from './events.ts';

const THROUGH_MCP = "From an agent's sandbox, go through `council mcp`, which runs outside it.";

/** Inside a sandbox every seat would seem to be out, and a gate might let the change through unread. */
export function refuseOffline(participants: readonly Participant[], { project }: RunContext): void {
  const needsNetwork = participants.some(({ seat }) => project.config.seats[seat]?.type !== 'command');
  if (!needsNetwork || process.env.CODEX_SANDBOX_NETWORK_DISABLED !== '1') return;
  throw new CouncilError('This sandbox has no network, so no model can be reached.', THROUGH_MCP, EXIT.inconclusive);
}

/** For work that means nothing without its record. */
export function requireStore(folders: Folders): void {
  try {
    mkdirSync(folders.stateFolder, { recursive: true, mode: 0o700 });
    rmSync(mkdtempSync(join(folders.stateFolder, 'probe-')), { recursive: true });
  } catch {
    throw new CouncilError(
      `${folders.stateFolder} cannot be written, and council keeps its record there.`,
      `${THROUGH_MCP} Elsewhere, set COUNCIL_HOME to a folder that you can write.`,
      EXIT.inconclusive,
    );
  }
}
