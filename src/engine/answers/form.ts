import * as z from 'zod';
import { SEVERITIES } from '../../common/severity.ts';
import type { Claim } from '../../findings/finding.ts';
import type { JsonSchema } from '../../seats/seat.ts';
import type { Answer } from './answer.ts';
import type { Written } from './find-findings.ts';
import { CUT_SHORT, findAnswerObject } from './find-json.ts';
import { loosen, type SchemaNode } from './loosen.ts';
import { FINDING_PROOF_KEYS, RESPONSE_PROOF_KEYS, withPlainProofs } from './proof-keys.ts';
import { listScores, onOurScale } from './scores.ts';
import { fieldOf, keyOf } from './words.ts';

/** What can be made out in a reply that is no answer. */
export interface Remains {
  claims?: Claim[];
  /** The reply never came to its end. */
  isCut?: boolean;
}

export type ReplyReading<T> = { answer: T } | ({ problem: string } & Remains);

/** The shape of a conversation's answers: strict for the seat, tolerant when reading. */
export interface AnswerForm<T extends Answer = Answer> {
  /** What it asks for beyond the summary: common parts, and a workflow's own keys. */
  parts: readonly string[];
  schema: JsonSchema;
  /** The schema of a turn that asks for only some of the parts. */
  schemaOf(parts: readonly string[]): JsonSchema;
  read(text: string, isLastTry?: boolean): ReplyReading<T>;
  /** The same form with the keys that proofs need. */
  withProofs(): AnswerForm<T>;
}

const text = z.string().nullable();
const line = z.int().nullable();
const severity = z.enum(SEVERITIES);

// Evidence stands before conclusions, so that a model commits to it first.
const FINDING = z.object({
  path: text,
  line,
  end_line: line,
  quote: text,
  title: z.string().refine((title) => title.trim() !== '', 'a finding needs a title'),
  detail: z.string(),
  dimension: z.string().overwrite(dimensionId),
  severity,
  fix: text,
  rubric_id: text,
});
const FINDING_SCHEMA = z.toJSONSchema(FINDING) as SchemaNode;

const RESPONSE = z.object({
  finding: z.string().overwrite((id) => id.trim().toUpperCase()),
  path: text,
  line,
  quote: text,
  reason: z.string(),
  stance: z.enum(['agree', 'dispute', 'withdraw', 'unsure']),
  severity: severity.nullable(),
});

const CORRECTION_KEYS = { new_title: text, new_detail: text, new_fix: text };

const ANSWER = {
  summary: z.string(),
  findings: z.array(FINDING),
  responses: z.array(RESPONSE),
  scores: z.array(
    z.object({
      dimension: z.string().overwrite(dimensionId),
      reason: z.string(),
      score: z.number().refine((score) => score >= 0 && score <= 100, 'a score runs from 0 to 100'),
    }),
  ),
  verdict: text,
  question: text,
};

/** The parts that are keys of each finding or response. */
const ENTRY_PARTS = {
  rubric_id: ['rubric_id'],
  corrections: Object.keys(CORRECTION_KEYS),
  same_as: ['same_as'],
  proofs: ['proof'],
  objections: ['because'],
};

/** The parts of the common answer beyond its summary. */
export type AnswerPart = Exclude<keyof typeof ANSWER, 'summary'> | keyof typeof ENTRY_PARTS;

/**
 * The schema holds the `asked` parts and a workflow's own keys, each of which is a list or nullable.
 * Every part is read whether it was asked for or not, so that no finding is lost.
 */
export function answerForm<Extra extends z.ZodRawShape>(
  asked: readonly AnswerPart[],
  extra: Extra,
): AnswerForm<Answer & z.output<z.ZodObject<Extra>>> {
  const hasProofs = asked.includes('proofs');
  const finding = FINDING.extend(hasProofs ? FINDING_PROOF_KEYS : {});
  const response = RESPONSE.extend({
    ...(asked.includes('corrections') && CORRECTION_KEYS),
    ...(asked.includes('same_as') && { same_as: text }),
    ...(hasProofs && RESPONSE_PROOF_KEYS),
  });
  const parser = z.object({ ...ANSWER, findings: z.array(finding), responses: z.array(response), ...extra });
  const readable = jsonSchemaOf(parser) as SchemaNode;
  const parts = [...asked, ...Object.keys(extra)];
  let proving: AnswerForm<Answer & z.output<z.ZodObject<Extra>>> | undefined;
  return {
    parts,
    schema: narrowed(readable, parts),
    schemaOf: (wanted) => narrowed(readable, wanted),
    withProofs: () => (proving ??= answerForm([...asked, 'responses', 'corrections', 'proofs', 'objections'], extra)),
    read(reply, isLastTry = false) {
      const found = findAnswerObject(reply);
      const refuse = (problem: string): ReplyReading<never> => ({
        problem,
        claims: claimsOf(found.findings),
        isCut: problem === CUT_SHORT,
      });
      if ('problem' in found) return refuse(found.problem);
      const { scores, namesScale } = listScores(fieldOf(found.object, 'scores'));
      const others = Object.entries(found.object).filter(([key]) => !/^(findings|scores)$/.test(keyOf(key)));
      const given = { ...Object.fromEntries(others), findings: found.findings, scores };
      const parsed = parser.safeParse(loosen(hasProofs ? withPlainProofs(given) : given, readable));
      if (!parsed.success) return refuse(describeIssues(parsed.error));
      const written = parsed.data as Answer & z.output<z.ZodObject<Extra>>;
      if (isEmpty(written)) return refuse('the answer says nothing');
      const answer = namesScale ? written : onOurScale(written, isLastTry);
      return answer ? { answer } : refuse('no score is above 10, but scores run from 0 to 100, where 100 is best');
    },
  };
}

/** What a seat had written when it failed. */
export function readCutOff(text: string): Remains {
  return { claims: claimsOf(findAnswerObject(text).findings), isCut: true };
}

function claimsOf(findings: Written[]): Claim[] {
  return findings.flatMap((finding) => FINDING.safeParse(loosen(finding, FINDING_SCHEMA)).data ?? []);
}

function dimensionId(name: string): string {
  return name.trim().toLowerCase().replaceAll(' ', '_');
}

function narrowed({ properties = {} }: SchemaNode, parts: readonly string[]): JsonSchema {
  const unasked = Object.entries(ENTRY_PARTS).flatMap(([part, keys]) => (parts.includes(part) ? [] : keys));
  const entryOf = ({ items }: SchemaNode): SchemaNode =>
    strictObject(Object.entries(items?.properties ?? {}).filter(([key]) => !unasked.includes(key)));
  return strictObject(
    Object.entries(properties)
      .filter(([key]) => key === 'summary' || parts.includes(key))
      .map(([key, node]) => [
        key,
        key === 'findings' || key === 'responses' ? { ...node, items: entryOf(node) } : node,
      ]),
  );
}

function strictObject(entries: [string, SchemaNode][]): JsonSchema {
  const properties = Object.fromEntries(entries);
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

function jsonSchemaOf(shape: z.ZodType): JsonSchema {
  const { $schema: _draft, ...schema } = z.toJSONSchema(shape, { override: dropBounds });
  return schema;
}

/** Not every vendor's strict mode takes numeric bounds. */
function dropBounds({ jsonSchema }: { jsonSchema: { minimum?: number; maximum?: number } }): void {
  delete jsonSchema.minimum;
  delete jsonSchema.maximum;
}

function describeIssues({ issues }: z.ZodError): string {
  return issues
    .slice(0, 3)
    .map(({ path, message }) => `${path.join('.')}: ${message}`)
    .join('; ');
}

function isEmpty({ summary, findings, responses, scores, verdict }: Answer): boolean {
  return summary.trim() === '' && findings.length + responses.length + scores.length === 0 && verdict === null;
}
