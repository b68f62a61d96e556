import * as z from 'zod';
import { messageOf } from '../../common/errors.ts';
import { suggest } from '../../common/suggest.ts';
import { commaList, nameValue, textValue } from '../values.ts';

const words = commaList(z.array(textValue));

const dimensions = z
  .array(
    z.strictObject({
      id: nameValue,
      weight: z.number().positive().describe('Its share of the total, in percent.'),
      guide: textValue.default('100 is the favourable end.').describe('One line on what is scored.'),
    }),
  )
  .refine((list) => new Set(list.map(({ id }) => id)).size === list.length, 'Give each dimension its own id.')
  .superRefine((list, context) => {
    const total = list.reduce((sum, { weight }) => sum + weight, 0);
    if (Math.abs(total - 100) > 0.5) context.addIssue(`Make the weights add up to 100; they add up to ${total}.`);
  });

const verdicts = z
  .array(z.strictObject({ label: textValue, min: z.number().min(0).max(100) }))
  .refine((list) => list.length === 0 || list.some(({ min }) => min === 0), 'Give the worst verdict "min: 0".')
  .transform((list) => list.toSorted((a, b) => b.min - a.min));

const pattern = z
  .string()
  .min(1)
  .superRefine((source, context) => {
    try {
      RegExp(source);
    } catch (error) {
      context.addIssue(`${messageOf(error)}. Write a JavaScript regular expression, in single quotes.`);
    }
  });

/** The names that a preset may refer to. */
export interface KnownNames {
  presets: string[];
  personas: string[];
}

export type PresetFile = z.output<ReturnType<typeof presetSchema>>;

// oxlint-disable-next-line typescript/explicit-function-return-type -- the schema is the source of its own type
export function presetSchema(known: KnownNames) {
  const persona = oneOf(known.personas).describe('The name of a built-in persona, or of a file in .council/personas.');
  const roles = z
    .array(
      z.strictObject({
        persona,
        prefer: nameValue.optional().describe('The seat that takes this role when it is a member.'),
        weight: z.number().positive().default(1).describe('2 counts double where the role has a counting finding.'),
      }),
    )
    .min(1);
  return z
    .strictObject({
      extends: oneOf(known.presets).describe('The preset that supplies the keys left out.'),
      description: textValue,
      keywords: words.describe('Words of a request that lead here.'),
      documents: words.describe('Names of documents: keywords that win a tie.'),
      generic_keywords: words.describe('Words that decide only when nothing else matches.'),
      roles,
      fallback_roles: roles.describe('The roles to fill instead when a default seat is absent.'),
      general: persona,
      chairman: persona,
      dimensions: dimensions.describe('What is scored. 100 is always the favourable end.'),
      verdicts: verdicts.describe('Labels, each with its lowest total. An empty list makes the grade the verdict.'),
      forbidden: z
        .array(z.strictObject({ id: nameValue, pattern, title: textValue, dimension: nameValue }))
        .describe('Regular expressions that no added line may match. They add to the inherited ones.'),
      allow: commaList(z.array(nameValue)).describe('Ids of inherited forbidden patterns to drop.'),
      code: z.boolean().describe("With no subject flag, take the branch's change."),
      gate: z.boolean().describe('Lead with PASS or FAIL.'),
      web: z.boolean().describe('Let seats search the web when the subject has no files.'),
      skeptic: z.boolean().describe('Each recommendation needs its tradeoff and a probing question.'),
    })
    .partial();
}

function oneOf(names: string[]): z.ZodString {
  return nameValue.superRefine((name, context) => {
    if (!names.includes(name)) context.addIssue(suggest(name, names));
  });
}
