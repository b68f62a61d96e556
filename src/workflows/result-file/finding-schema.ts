// A finding of a JSON result, as any version wrote it.
import * as z from 'zod';
import { SEVERITIES } from '../../common/severity.ts';
import { PROOF_OBJECTIONS } from '../../findings/proof.ts';

const STATUSES = [
  'standing',
  'disputed',
  'duplicate',
  'refuted',
  'withdrawn',
  'pre_existing',
  'unverified',
  'waived',
  'fixed',
] as const;

const text = z.string();
const whole = z.int().nonnegative();
const severity = z.enum(SEVERITIES);
const status = z.enum(STATUSES);
const id = text.regex(/^F\d{1,6}$/);
// A seat's own line number may be any number, and stands in a citation that failed.
const citation = { path: text.nullable(), line: z.number().nullable(), quote: text.nullable() };
const wording = { title: text, detail: text, dimension: text };
const evidenceState = z.enum(['holds', 'outside', 'failed', 'uncited']);
const site = z.object({ scope: text, around: text, copies: z.enum(['none', 'file', 'scope']) }).optional();

export const adrSchema = z.object({ path: text, sha256: text });

const evidence = z
  .object({
    ...citation,
    state: evidenceState,
    end_line: z.number().nullable(),
    side: z.enum(['new', 'old']),
    problem: text.nullable(),
    excerpt: z.array(
      z.object({
        number: whole,
        mark: z.enum([' ', '+', '-']),
        text,
        cited: z.boolean(),
        site,
        cell: whole.optional(),
      }),
    ),
  })
  .transform(({ end_line, ...rest }) => ({ ...rest, endLine: end_line }));

const floor = z.object({
  ...citation,
  ...wording,
  check: z.enum(['secret', 'conflict-marker', 'forbidden-pattern', 'command']),
  severity: z.enum(['critical', 'low']).optional(),
  digest: text,
});

const source = z.object({
  seat: text,
  index: whole,
  round: whole,
  shard: whole,
  title: text,
  detail: text,
  severity,
  fix: text.nullish(),
  carried: z.enum(['intact', 'changed']).optional(),
  citation: evidenceState,
});

const response = z
  .object({
    seat: text,
    by_chairman: z.boolean(),
    round: whole,
    stance: z.enum(['agree', 'dispute', 'withdraw', 'unsure']),
    reason: text,
    severity: severity.nullable(),
    evidence: evidence.nullable(),
    because: z.enum(PROOF_OBJECTIONS).optional(),
    same_as: text.optional(),
    carried: z.literal(true).optional(),
  })
  .transform(({ by_chairman, same_as, ...rest }) => ({ ...rest, byChairman: by_chairman, sameAs: same_as }));

const scriptRun = z
  .object({
    result: z.enum(['right', 'wrong', 'broken']),
    output: text,
    expected_text: text.nullable(),
    actual_text: text.nullable(),
  })
  .transform(({ expected_text, actual_text, ...rest }) => ({ ...rest, expected: expected_text, actual: actual_text }))
  .nullable();

const proof = z.object({
  state: z.enum(['reproduced', 'shown', 'not_reproduced', 'not_run']),
  script: z.object({ files: z.array(z.object({ path: text, content: text })), command: text }),
  cause: text.nullable(),
  base: scriptRun,
  change: scriptRun,
  rerun: scriptRun,
  runs: whole,
  seat: text,
  passes_with_fix: z.boolean().nullable(),
  carried: z.boolean(),
});

const triage = z.object({
  accepted: z.boolean(),
  note: text.optional(),
  overrules: status.optional(),
  withdrawn: z.boolean().optional(),
  severity: z.object({ to: severity, reason: text }).nullable(),
  waiver: z.object({ id: text, reason: text, by: text, pending: z.boolean(), adr: adrSchema.optional() }).nullable(),
});

export const findingSchema = z.object({
  ...wording,
  id,
  // It goes into the hidden marker of a comment.
  fingerprint: text.regex(/^\w{1,80}$/),
  status,
  severity,
  fix: text.nullable(),
  rubric_id: text.nullable(),
  duplicate_of: id.nullish(),
  raised_by: text.optional(),
  blocking: z.boolean(),
  history: z.enum(['new', 'open', 'fixed']).nullable(),
  evidence,
  floor: floor.nullable(),
  sources: z.array(source),
  responses: z.array(response),
  proof: proof.nullish(),
  triage,
});

export type FileFinding = z.output<typeof findingSchema>;
