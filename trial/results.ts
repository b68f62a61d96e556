import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeFileSync } from 'atomically';
import * as z from 'zod';
import { digest } from '../src/common/hash.ts';
import { parseJson } from '../src/common/json.ts';
import { SEVERITIES } from '../src/common/severity.ts';
import { BYTES_PER_TOKEN } from '../src/engine/review/shard-plan.ts';
import type { Turn } from '../src/engine/state.ts';
import type { Case } from './cases.ts';
import type { Setup } from './setup.ts';

const spendingSchema = z.object({
  turns: z.number(),
  /** Null unless the seats gave a figure for each answer. */
  tokens: z.number().nullable(),
  /** From the length of prompts and answers. */
  estimated: z.number(),
});

const reviewSchema = z.object({
  stopped: z.boolean(),
  inconclusive: z.boolean().optional(),
  /** Those that stood at the end. */
  findings: z.array(
    z.object({
      id: z.string(),
      severity: z.enum(SEVERITIES),
      title: z.string(),
      detail: z.string(),
      path: z.string().nullable(),
      proof: z.string().nullable(),
    }),
  ),
  spent: spendingSchema,
});

const judgementSchema = z.object({
  defect: z.string(),
  /** The ids of each reviewer's findings that name it. */
  council: z.array(z.string()),
  alone: z.array(z.string()),
  spent: spendingSchema,
});

export type Spending = z.infer<typeof spendingSchema>;
export type Review = z.infer<typeof reviewSchema>;
export type Judgement = z.infer<typeof judgementSchema>;
export type PaidTurn = Pick<Turn, 'prompt' | 'raw' | 'usage'>;

export const REVIEWERS = ['council', 'alone'] as const;
export type Reviewer = (typeof REVIEWERS)[number];

/** A case with its settings, and what has been found out so far. */
export interface Trial extends Case {
  /** Says nothing of the commit, so seats may see it in a path. */
  id: string;
  setup: Setup;
  council?: Review;
  alone?: Review;
  judgement?: Judgement;
  /** Why it is unfinished. */
  problem?: string;
}

type Step = Reviewer | 'judgement';

export function loadTrial(one: Case, setup: Setup): Trial {
  const trial = { ...one, setup, id: digest([one.commit, setup.key]).slice(0, 10) };
  const load = <T>(step: Step, schema: z.ZodType<T>): T | undefined => {
    const file = fileOf(trial, step);
    return existsSync(file) ? schema.safeParse(parseJson(readFileSync(file, 'utf8'))).data : undefined;
  };
  const [council, alone] = [load('council', reviewSchema), load('alone', reviewSchema)];
  return { ...trial, council, alone, judgement: council && alone && load('judgement', judgementSchema) };
}

export function saveStep<S extends Step>(trial: Trial, step: S, value: Trial[S]): void {
  trial[step] = value;
  save(fileOf(trial, step), JSON.stringify(value, null, 2));
}

/** The council's own report, for whoever studies a miss. */
export function saveReport(trial: Trial, text: string): void {
  save(join(resultsFolder(trial), 'council.md'), text);
}

export function isFinished({ council, alone, fixed_by, judgement }: Trial): boolean {
  return Boolean(council && alone && (!fixed_by || judgement));
}

export function spendingOf(turns: readonly PaidTurn[]): Spending {
  const sum = (amount: (turn: PaidTurn) => number): number => turns.reduce((total, turn) => total + amount(turn), 0);
  const isReported = turns.every(({ usage, raw }) => usage || !raw);
  return {
    turns: turns.length,
    tokens: isReported ? sum(({ usage }) => (usage ? usage.input + usage.output : 0)) : null,
    estimated: Math.ceil(sum(({ prompt, raw }) => Buffer.byteLength(prompt + raw)) / BYTES_PER_TOKEN),
  };
}

function resultsFolder({ setup, id }: Trial): string {
  return join(setup.folder, 'results', id);
}

function fileOf(trial: Trial, step: Step): string {
  const name = step === 'judgement' ? `judgement-${digest([trial.fixed_by, trial.setup.judge])}` : step;
  return join(resultsFolder(trial), `${name}.json`);
}

function save(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(file, text);
}
