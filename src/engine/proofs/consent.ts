// The room asks once for each repository whether its councils may prove. `council trust --revoke` forgets the answer.

import { digest } from '../../common/hash.ts';
import type { Folders } from '../../config/folders.ts';
import { readTrust, rememberTrust } from '../../config/trust/store.ts';
import type { RunContext } from '../context.ts';

export type ProofConsent = 'always' | 'on_request';

export function readProofConsent(folders: Folders): ProofConsent | null {
  const trusted = readTrust(folders);
  return (['always', 'on_request'] as const).find((prove) => trusted.has(digest({ prove }))) ?? null;
}

export async function rememberProofConsent({ folders, project }: RunContext, prove: ProofConsent): Promise<void> {
  await rememberTrust(folders, [{ prove }]);
  if (prove === 'always' && project.origin('prove') === 'default') project.config.prove = true;
}
