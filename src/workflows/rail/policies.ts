import * as z from 'zod';
import { readProtectedPaths } from '../../builders/protected-paths.ts';
import { SEVERITIES } from '../../common/severity.ts';
import { type Matrix, readMatrix } from '../../config/matrix.ts';
import { nameValue, textValue } from '../../config/values.ts';
import type { RunContext } from '../../engine/context.ts';

const amount = z.int().positive();

const TIERS = z.strictObject({
  l1_lines: amount,
  l2_lines: amount,
  l2_files: amount,
  l2_paths: z.record(z.string(), z.array(textValue)),
});

const RUBRIC = z.strictObject({ id: nameValue, severity: z.enum(SEVERITIES), means: textValue });

export type TierRules = z.output<typeof TIERS>;

export type Rubric = z.output<typeof RUBRIC>;

export interface Policies {
  tiers: TierRules;
  rubrics: Rubric[];
  matrix: Matrix;
}

export async function readPolicies({ project, folders }: RunContext): Promise<Policies> {
  const [tiers, { rubrics }, matrix, guarded] = await Promise.all([
    project.policy('tiers', TIERS),
    project.policy('rubrics', z.strictObject({ rubrics: z.array(RUBRIC) })),
    readMatrix(project),
    readProtectedPaths(project, folders.repository?.root ?? folders.cwd),
  ]);
  const { security = [], governance = [] } = tiers.l2_paths;
  const l2_paths = {
    ...tiers.l2_paths,
    security: [...security, ...(matrix.archetypes.security?.paths ?? [])],
    governance: [...governance, ...guarded],
  };
  return { tiers: { ...tiers, l2_paths }, rubrics, matrix };
}
