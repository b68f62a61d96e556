import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { CouncilError } from '../../common/errors.ts';
import { isMapping } from '../../common/json.ts';
import { oneLine } from '../../common/text.ts';
import { parseYamlFile } from '../../config/yaml/file.ts';
import type { Phase } from './plan/parse.ts';
import type { PatchTarget } from './ruling.ts';

export const STATUSES = ['implemented', 'partial', 'blocked'] as const;
export const RESULTS = ['passed', 'failed', 'not_run'] as const;
export const GATES = ['green', 'red', 'unknown'] as const;
export const DISPOSITIONS = ['applied', 'disputed'] as const;

/** A slip in a packet's form. It costs no round. */
export class PacketError extends CouncilError {
  constructor(problem: string, remedy = '`council phase begin` prints a template.') {
    super(`The packet was not taken: ${problem}`, `${remedy} No round was used.`);
  }
}

const SPELLINGS: [RegExp, string][] = [
  [/^(pass(ed|es|ing)?|ok|success|true|green)$/, 'passed green'],
  [/^(fail(ed|s|ing|ure)?|error|false|red)$/, 'failed red'],
  [/^(not|skip(ped)?|unknown|n|none)$/, 'not_run unknown'],
  [/^(done|completed?)$/, 'implemented'],
  [/^(partially|incomplete)$/, 'partial'],
  [/^fixed$/, 'applied'],
];

const texts = z.preprocess(
  (value) => [value ?? []].flat().map((entry) => (typeof entry === 'string' ? entry : JSON.stringify(entry))),
  z.array(z.string()).overwrite((entries) => entries.filter((entry) => entry.trim() !== '')),
);

const PACKET = z.object({
  phase_id: z.coerce.string().nullish(),
  status: word(STATUSES),
  summary: z.string().trim().min(1, 'say what was done'),
  files_touched: z.preprocess(
    (value) => (typeof value === 'string' ? value.split(/[,\n]/) : value),
    z.array(z.preprocess((entry) => Object(entry).path ?? Object(entry).file ?? entry, z.string().trim())),
  ),
  verification: z.preprocess(listResults, z.array(z.object({ command: z.string(), result: word(RESULTS) }))),
  acceptance_results: z.preprocess(
    (value) =>
      isMapping(value) ? Object.entries(value).map(([key, result]) => `${key}: ${JSON.stringify(result)}`) : value,
    texts,
  ),
  known_gaps: texts,
  shared_gate_status: z.preprocess((value) => value ?? 'unknown', word(GATES)),
  patch_dispositions: z.preprocess(
    (value) => value ?? [],
    z.array(
      z.object({
        target_index: z.preprocess(
          (index) => (typeof index === 'string' ? Number.parseInt(index, 10) : index),
          z.int(),
        ),
        disposition: word(DISPOSITIONS),
        rebuttal: z.string().nullish(),
        /** Where the fix is, when that is not at the target. */
        file: z.string().nullish(),
        line: z.coerce.number().nullish(),
      }),
    ),
  ),
});

export type Packet = z.output<typeof PACKET>;

/** JSON or YAML as text, with or without a code fence, or the object itself. Spelling is forgiven; omissions are not. */
export function readPacket(given: unknown): Packet {
  const content = typeof given === 'string' ? parseText(given) : given;
  if (!isMapping(content)) throw new PacketError('it is not a JSON object.');
  const absent = Object.fromEntries(Object.keys(PACKET.shape).map((key) => [key, undefined]));
  const spelt = Object.entries(content).map(([key, value]) => [
    key.replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, '_').toLowerCase(),
    value,
  ]);
  const parsed = PACKET.safeParse({ ...absent, ...Object.fromEntries(spelt) });
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, 5).map(({ path, message }) => `${toDotPath(path)}: ${message}`);
  throw new PacketError(`${oneLine(issues.join('; '), 600)}.`);
}

/** The packet for this phase, with exactly one disposition for each open target, in their order. */
export function fitPacket(packet: Packet, phase: Phase, targets: readonly PatchTarget[]): Packet {
  const named = packet.phase_id?.toLowerCase().replace(/^(phase|p)?[ _-]*/, 'phase-');
  if (packet.phase_id && named !== phase.id && packet.phase_id !== phase.title) {
    throw new PacketError(`it is for "${oneLine(packet.phase_id, 60)}", but the open phase is ${phase.id}.`);
  }
  if (targets.length === 0) return { ...packet, patch_dispositions: [] };
  const given = packet.patch_dispositions.toSorted((a, b) => a.target_index - b.target_index);
  // Counting from one is a slip with only one reading.
  const first = given[0]?.target_index === 1 ? 1 : 0;
  if (given.length !== targets.length || given.some(({ target_index }, index) => target_index !== index + first)) {
    const wanted = targets.map(({ title }, index) => `${index} (${oneLine(title, 60)})`).join(', ');
    throw new PacketError(
      `patch_dispositions needs exactly one entry for each target_index: ${wanted}.`,
      'Give each the disposition "applied" or "disputed".',
    );
  }
  const disputes = given.filter(({ disposition }) => disposition === 'disputed');
  if (disputes.some(({ rebuttal }) => !rebuttal?.trim() || packet.known_gaps.length === 0)) {
    throw new PacketError('a disputed target needs a rebuttal and an entry in known_gaps.', 'Add them.');
  }
  return { ...packet, patch_dispositions: given.map((entry, target_index) => ({ ...entry, target_index })) };
}

/** Left as it is, it is refused, so that it never makes a claim on the builder's behalf. */
export function packetTemplate(phase: Phase, targets: readonly PatchTarget[]): object {
  const either = (values: readonly string[]): string => `<${values.join(' | ')}>`;
  return {
    phase_id: phase.id,
    status: either(STATUSES),
    summary: '',
    files_touched: [],
    verification: Object.fromEntries(phase.verification.map((command) => [command, either(RESULTS)])),
    acceptance_results: Object.fromEntries(phase.acceptance_criteria.map((text) => [text, '<met | not met>'])),
    known_gaps: [],
    shared_gate_status: either(GATES),
    patch_dispositions: targets.map((_, target_index) => ({ target_index, disposition: either(DISPOSITIONS) })),
  };
}

function parseText(text: string): unknown {
  const unfenced = text.trim().replace(/^```\w*\s|```$/g, '');
  try {
    return JSON.parse(unfenced);
  } catch {
    try {
      return parseYamlFile('packet', unfenced, z.unknown());
    } catch (error) {
      throw error instanceof CouncilError ? new PacketError(`it is neither JSON nor YAML (${error.message})`) : error;
    }
  }
}

/** One of `values`, by the first word: "Passed (12 tests)" is `passed`. */
function word<const Values extends readonly [string, ...string[]]>(values: Values): z.ZodType<Values[number]> {
  return z.preprocess((value) => {
    const [first = ''] = /^[a-z]+/.exec(String(value).trim().toLowerCase()) ?? [];
    const meanings = SPELLINGS.find(([pattern]) => pattern.test(first))?.[1].split(' ') ?? [first];
    return values.find((one) => meanings.includes(one)) ?? value;
  }, z.enum(values));
}

function listResults(value: unknown): unknown {
  const resultOf = (entry: unknown): unknown => Object(entry).result ?? Object(entry).status ?? entry;
  if (Array.isArray(value)) return value.map((entry) => ({ command: Object(entry).command, result: resultOf(entry) }));
  if (!isMapping(value)) return value ?? [];
  return Object.entries(value).map(([command, entry]) => ({ command, result: resultOf(entry) }));
}
