import { messageOf } from '../common/errors.ts';
import { digest } from '../common/hash.ts';
import { oneLine } from '../common/text.ts';
import { findFolders } from '../config/folders.ts';
import { loadProject } from '../config/project.ts';
import { resolveTarget } from '../subject/target.ts';

/** What the project's configuration asks trust for at this moment. The agent can write to it later. */
export async function trustAsItStands(): Promise<Set<string>> {
  const folders = await findFolders();
  // A gate reads the configuration of the branch's base.
  const branch = await resolveTarget({ kind: 'branch' }, folders).catch(() => null);
  const trusted = new Set<string>();
  for (const revision of [undefined, branch?.rulesRevision ?? null]) {
    try {
      for (const grant of (await loadProject({ folders, revision })).grants) trusted.add(digest(grant));
    } catch (error) {
      process.stderr.write(`council mcp: --trust covers nothing of this: ${oneLine(messageOf(error), 300)}\n`);
    }
  }
  return trusted;
}
