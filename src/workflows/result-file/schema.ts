// A whole JSON result, as any version wrote it.
import * as z from 'zod';
import { INDEPENDENCES } from '../../engine/queries.ts';
import type { Result } from '../../report/result/result.ts';
import { FAILURE_KINDS } from '../../seats/failure.ts';
import { adrSchema, findingSchema } from './finding-schema.ts';

const text = z.string();
const amount = z.number().nonnegative();
const outcome = z.enum(['pass', 'fail', 'inconclusive']);
const runId = text.regex(/^[\w-]{1,40}$/);
// These are given to git.
const commit = text.regex(/^[0-9a-f]{40,64}$/).nullable();
const usage = z.object({ input: amount, cached: amount, output: amount, cost: amount.nullable() });

const subject = z.object({
  kind: z.enum(['change', 'patch', 'documents', 'question']),
  description: text,
  id: text,
  base: commit,
  head: commit,
  branch: text.nullable(),
  paths: z.array(text).optional(),
  files: amount,
  added: amount,
  removed: amount,
  notes: z.array(text),
});

const seat = z.object({
  name: text,
  label: text,
  vendor: text,
  role: z.enum(['member', 'chairman']),
  weight: amount,
  searches: z.boolean(),
  model: text.nullable(),
  state: z.enum(['answered', 'partial', 'failed', 'unfinished', 'not_asked']),
  persona: text,
  replaced_by: text.nullable(),
  payer: text.nullable(),
  usage,
  duration_ms: amount,
  failure: z
    .object({ kind: z.enum(FAILURE_KINDS), stage: text, cause: text, remedy: text, resets_at: text.nullable() })
    .nullable(),
  summary: text.nullable(),
});

const dimension = z.object({
  id: text,
  weight: amount,
  score: amount.nullable(),
  rule: z.enum(['mean', 'weighted', 'evidence', 'chairman', 'unresolved', 'lowest', 'earlier', 'capped', 'left_out']),
  basis: text,
  by_seat: z.record(text, z.number()),
  set_aside: z.array(text),
});

const choices = z.object({
  chairman: text.nullable(),
  members: z.array(z.object({ seat: text, choice: text.nullable() })),
  split: z.boolean(),
});

function areDistinct(names: string[]): boolean {
  return new Set(names).size === names.length;
}

const shape = {
  format: z.number(),
  run: runId,
  kind: text,
  preset: text.nullable(),
  outcome,
  computed_outcome: outcome,
  override: z
    .object({ outcome: z.enum(['pass', 'fail']), reason: text, by: text, adr: adrSchema.optional() })
    .nullable(),
  reasons: z.array(text),
  caveat: text.nullable().default(null),
  score: amount.nullable(),
  grade: text.nullable(),
  verdict: text.nullable(),
  consensus: z.enum(['Strong', 'Moderate', 'Divergent']).nullable(),
  choices: choices.nullable().default(null),
  gated: z.boolean(),
  ci: z.boolean(),
  status: text.refine((status) => status === 'finished', 'says that the run did not finish'),
  scripted: z.boolean(),
  web: z.boolean(),
  request: text,
  route: text.nullable(),
  subject,
  lineage: z.object({ kind: z.enum(['reused', 'incremental']), run: runId }).nullable(),
  parent: text.nullable(),
  dimensions: z.array(dimension),
  findings: z.array(findingSchema).refine((all) => areDistinct(all.map(({ id }) => id)), 'has an id twice'),
  checks: z.array(z.object({ name: text, state: z.enum(['passed', 'failed', 'not_run']), detail: text })),
  synthesis: text.nullable(),
  recommendations: z.array(z.object({ action: text, tradeoff: text.nullable(), question: text.nullable() })),
  no_debate: text.nullable().default(null),
  rounds: z.array(
    z.object({ question: text, by: z.enum(['chairman', 'user']), finding: text.nullable(), answer: text.nullable() }),
  ),
  coverage: z.object({ reviewed: z.array(text), skipped: z.array(z.object({ path: text, reason: text })) }),
  quorum: z.object({ needed: amount, answered: amount, members: amount, met: z.boolean() }).nullable(),
  independence: z.enum(INDEPENDENCES).nullable(),
  seats: z
    .array(seat)
    .max(50)
    .refine((all) => areDistinct(all.map(({ name }) => name)), 'has a name twice'),
  usage,
  started_at: z.iso.datetime(),
  duration_ms: amount.nullable(),
  notices: z.array(text),
  facts: z.record(text, z.unknown()).transform(plainFacts),
} satisfies Record<keyof Result, z.ZodType>;

export const resultSchema = z.object({ ...shape, needs_adr: z.array(text).default([]) });

export type FileResult = z.output<typeof resultSchema>;

/** Facts stand at the top level of a result too, so none may take the place of a field that was validated. */
function plainFacts(facts: Record<string, unknown>): Record<string, unknown> {
  const isPlain = ([name, value]: [string, unknown]): boolean =>
    name === 'verdict' ? typeof value === 'string' : !(name in shape) && (value === null || typeof value !== 'object');
  return Object.fromEntries(Object.entries(facts).filter(isPlain));
}
