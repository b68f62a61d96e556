import * as z from 'zod';
import { matchPaths } from '../common/globs.ts';
import type { Project } from './project.ts';
import { nameValue, textValue } from './values.ts';

const FALLBACK = 'code-review';

const share = z.number().min(0).max(1);
const roles = { coder: nameValue, reviewer: nameValue };
const applies = z.boolean().default(true);

const ARCHETYPE = z.strictObject({
  match: z.enum(['any', 'all']).default('all'),
  paths: z.array(textValue),
  ...roles,
  reviewer_sandbox: z.enum(['read-only', 'diff-only']).default('read-only'),
  advisory_only: z.boolean().default(false),
  disable: z.strictObject({ false_positives: applies, outages: applies, catch_rate: applies }).prefault({}),
});

const MATRIX = z.strictObject({
  archetypes: z.object({ [FALLBACK]: ARCHETYPE }).catchall(ARCHETYPE),
  predicates: z.strictObject({
    false_positives: z.strictObject({ over: share, days: z.number().positive() }),
    outages: z.strictObject({ at_least: z.int().positive(), minutes: z.number().positive() }),
    catch_rate: z.strictObject({ under: share }),
  }),
  promoted: z.strictObject(roles),
});

export type Matrix = z.output<typeof MATRIX>;

export type Archetype = z.output<typeof ARCHETYPE> & { name: string };

/** The names of two seats. */
export type Roles = Matrix['promoted'];

export function readMatrix(project: Pick<Project, 'policy'>): Promise<Matrix> {
  return project.policy('routing-matrix', MATRIX);
}

/** The first archetype that fits these paths. With no path, or no fit, it is code review. */
export function archetypeOf({ archetypes }: Matrix, paths: readonly string[]): Archetype {
  const fit = Object.entries(archetypes).find(([, { match, paths: patterns }]) => {
    const matches = matchPaths(patterns);
    return paths.length > 0 && (match === 'any' ? paths.some(matches) : paths.every(matches));
  });
  const [name, archetype] = fit ?? [FALLBACK, archetypes[FALLBACK]];
  return { ...archetype, name };
}

/** Who codes and who reviews L2 work. `promoted` are the seats that passed their last promotion run. */
export function rolesOf(matrix: Matrix, { coder, reviewer }: Archetype, promoted: readonly string[]): Roles {
  return promoted.includes(matrix.promoted.coder) ? matrix.promoted : { coder, reviewer };
}
