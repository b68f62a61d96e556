// All that an agent can say. No key waives, overrides, labels, trusts, resumes a HOLD or names a configuration file,
// and an unknown key is refused.
import * as z from 'zod';
import { ACKS, SEATS } from '../workflows/pair/events.ts';

/** Under the 60 seconds after which the least patient hosts give a tool up. */
export const USUAL_WAIT_SECONDS = 45;

const text = (description: string): z.ZodOptional<z.ZodString> => z.string().min(1).describe(description).optional();
const name = z.string().regex(/^[\w-]+$/);

const WAIT = {
  wait: z
    .number()
    .min(0)
    .max(3600)
    .describe(`Seconds before a job is returned instead; default ${USUAL_WAIT_SECONDS}`)
    .optional(),
};

const SUBJECT = z.object({
  change: z.enum(['branch', 'uncommitted', 'staged']).optional(),
  base: text('All changes since this ref'),
  commit: text('One commit'),
  files: z.array(z.string().min(1)).min(1).describe('Files in the repository').optional(),
  text: text('A document or diff, inline'),
});

export const CONVENE = z.strictObject({
  request: text('The question, with the context that the members need'),
  preset: text('Such as code-review, planning, risk-assessment; default: by the request'),
  ...SUBJECT.shape,
  resume: text('An interrupted run to carry on'),
  ...WAIT,
});

export const VERIFY = z.strictObject({
  ...SUBJECT.shape,
  author: text('Who wrote it, usually you: claude, codex or gemini[:model]'),
  task: text('The same task and stage again is its next iteration, 3 at most'),
  stage: text('Such as plan or code'),
  floor_only: z.boolean().describe('Ask no model').optional(),
  ...WAIT,
});

export const PHASE = z.strictObject({
  step: z.enum(['init', 'begin', 'submit', 'status', 'close']),
  plan: text('init: the Markdown file'),
  profile: name.describe('init').optional(),
  builder: text('init: you, such as codex'),
  packet: z
    .union([z.looseObject({}), z.string()])
    .describe("submit: begin's packet_template, filled in")
    .optional(),
  run: text('Default: the active run'),
  ...WAIT,
});

export const PAIR = z.strictObject({
  step: z.enum([
    'start',
    'resume',
    'continue',
    'list',
    'observe',
    'inbox',
    'send',
    'ack',
    'errors',
    'collapse',
    'done',
  ]),
  text: text('start, continue: the task. send: the message. ack, collapse: the reason'),
  impl: text('start, continue: seat[:model]'),
  review: text('The same, for the reviewer'),
  seat: z.enum(SEATS).describe('observe, inbox, send, done').optional(),
  message: text('ack: its id'),
  status: z.enum(ACKS).describe('ack').optional(),
  run: text('Default: the latest pair'),
  ...WAIT,
});

export const COLLECT = z.strictObject({
  id: z.string().min(1).describe("A job, or a stored review's run"),
  cancel: z.boolean().describe('Stop the job').optional(),
  skip: z.number().min(0).describe('With a run: findings to pass over').optional(),
  ...WAIT,
});

export type SubjectInput = z.output<typeof SUBJECT>;
export type ConveneInput = z.output<typeof CONVENE>;
export type VerifyInput = z.output<typeof VERIFY>;
export type PhaseInput = z.output<typeof PHASE>;
export type PairInput = z.output<typeof PAIR>;
export type CollectInput = z.output<typeof COLLECT>;
