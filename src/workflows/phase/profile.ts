import * as z from 'zod';
import { openLibrary, readPolicy } from '../../config/presets/library.ts';
import type { Project } from '../../config/project.ts';
import { textValue } from '../../config/values.ts';

const PROFILE = z.strictObject({
  max_patch_rounds: z.int().min(0).max(20).default(2),
  verification: z.array(textValue).default([]),
  rules: z.array(textValue).default([]),
});

export type Profile = z.output<typeof PROFILE> & { name: string };

export async function loadProfile(name: string, project: Project): Promise<Profile> {
  return { ...(await project.policy(policyOf(name), PROFILE)), name: name.toLowerCase() };
}

/** The commands that come with council's own profile of this name, which need no trust. */
export function shippedCommands(name: string): string[] {
  const isShipped = openLibrary(new Map(), 'policies').shipped.has(policyOf(name));
  return isShipped ? readPolicy(new Map(), policyOf(name), PROFILE).verification : [];
}

function policyOf(profile: string): string {
  return `phase/${profile}`;
}
