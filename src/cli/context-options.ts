import type { ContextOptions } from '../engine/context.ts';
import type { ConfigFlags, EffortFlag, ProofFlags } from './options.ts';
import { runSettings } from './options.ts';
import type { OutputFlags } from './output/result.ts';
import { findFoldersFor } from './output/result.ts';

/** What the flags that every command takes say about where the rules, the record and the reports are. */
export async function contextOptionsOf({
  config,
  trust,
  output,
  ...flags
}: ConfigFlags & EffortFlag & ProofFlags & Pick<OutputFlags, 'output'>): Promise<ContextOptions> {
  return { folders: await findFoldersFor({ output }), configFile: config, trust, flags: runSettings(flags) };
}
