// The demo's scripts, in demo/debates (one for each preset) and demo/builds. Their answers go through the real engine.
import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import * as z from 'zod';
import { assetPath } from '../../assets.ts';
import { SEVERITIES } from '../../common/severity.ts';
import { parseYamlFile } from '../../config/yaml/file.ts';

const text = z.string().min(1);
const score = z.number().min(0).max(100);

/** Without `find`, `put` is a new file. */
const EDIT = z.strictObject({ path: text, find: text.optional(), put: text });

/** What a seat is seen to do and think before it answers. */
const LEAD_IN = { looks: z.array(text), thinks: text };
const WORDING = { title: text, detail: text, dimension: text, severity: z.enum(SEVERITIES), fix: text.optional() };

/** One thing that is wrong with a subject, whoever raises it. A question's faults have no place. */
const FAULT = z.strictObject({
  path: text.optional(),
  quote: text.optional(),
  /** Only for a quote that is not in the file. */
  line: z.int().optional(),
  /** What the seat that raised it adds in another round. */
  more: text,
  proof: text.optional(),
  mend: z.strictObject({ note: text, edits: z.array(EDIT).min(1) }).optional(),
});

const VOICE = z.strictObject({
  ...LEAD_IN,
  summary: text,
  choice: text.optional(),
  findings: z.array(z.strictObject({ fault: text, ...WORDING })).default([]),
  /** `mended` is the score once the faults behind it are gone. */
  scores: z.array(z.strictObject({ dimension: text, reason: text, score, mended: score.optional() })).default([]),
  rebuttal: text.optional(),
  responses: z
    .array(
      z.strictObject({
        fault: text,
        quote: text.optional(),
        stance: z.enum(['agree', 'dispute', 'unsure']),
        reason: text,
      }),
    )
    .default([]),
  recommendations: z
    .array(
      z.strictObject({ fault: text.optional(), action: text, tradeoff: text.optional(), question: text.optional() }),
    )
    .optional(),
  /** What it adds in another round about the whole. */
  more: text.optional(),
});

const DEBATE = z
  .strictObject({
    request: text,
    /** Other words for the same request. */
    also: z.array(text).default([]),
    faults: z.record(z.string(), FAULT),
    voices: z.record(z.string(), VOICE),
  })
  .refine(
    ({ faults, voices }) =>
      Object.values(voices)
        .flatMap(({ findings, responses, recommendations = [] }) => [...findings, ...responses, ...recommendations])
        .every(({ fault }) => fault === undefined || fault in faults),
    'a voice names a fault that is not under `faults`',
  );

/** `when` is words of the prompt that call for this turn. The workflow's own form checks the rest of `answer`. */
const CUED = { when: text, ...LEAD_IN, answer: z.looseObject({ summary: text }) };

const BUILD = z.strictObject({
  /** A pair's task, or the file of a phase run's plan. */
  request: text,
  turns: z.array(z.strictObject({ ...CUED, edits: z.array(EDIT) })),
  reviews: z.array(
    z.strictObject({ ...CUED, findings: z.array(z.strictObject({ path: text, quote: text, ...WORDING })).default([]) }),
  ),
});

export type Edit = z.output<typeof EDIT>;
export type Fault = z.output<typeof FAULT>;
export type Voice = z.output<typeof VOICE>;
export type Debate = z.output<typeof DEBATE>;
export type Build = z.output<typeof BUILD>;

let debates: Map<string, Debate> | undefined;

/** By preset. */
export function readDebates(): Map<string, Debate> {
  debates ??= new Map(
    readdirSync(assetPath('demo/debates')).map((file) => [basename(file, '.yaml'), read(`debates/${file}`, DEBATE)]),
  );
  return debates;
}

export const BUILDS = ['phase', 'pair'] as const;

export function readBuild(name: (typeof BUILDS)[number]): Build {
  return read(`builds/${name}.yaml`, BUILD);
}

function read<T>(file: string, schema: z.ZodType<T>): T {
  const path = assetPath(`demo/${file}`);
  return parseYamlFile(path, readFileSync(path, 'utf8'), schema);
}
