import { findFolders } from '../config/folders.ts';
import type { ContextOptions } from '../engine/context.ts';
import type { ConfigFlags } from './options.ts';

/** What the flags that every command takes say about where the rules and the record are. */
export async function contextOptionsOf({ config, trust }: ConfigFlags): Promise<ContextOptions> {
  return { folders: await findFolders(), configFile: config, trust };
}
