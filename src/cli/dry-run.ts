import { count, oneLine } from '../common/text.ts';
import type { RunContext } from '../engine/context.ts';
import { isWebRun } from '../engine/queries.ts';
import type { ReviewPlan } from '../engine/review/plan.ts';
import { BYTES_PER_TOKEN } from '../engine/review/shard-plan.ts';
import { startState } from '../engine/state.ts';
import { opinionPrompt } from '../workflows/council/member-prompts.ts';
import type { OutputFlags } from './output/result.ts';

const FRESH_NOTE = 'An earlier run has read some or all of this. --fresh asks again about everything.';

/** What a council would read and who would read it. No seat is started and nothing is stored. */
export function printDryRun(plan: ReviewPlan, context: RunContext, { format }: OutputFlags): void {
  const result = dryRunResultOf(plan, context);
  if (format === 'json') {
    process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
    return;
  }
  const { preset, routed_by, subject, files, shards, seats, estimated_tokens, done_when, notes } = result;
  const lines = [
    `Dry run: ${preset} (${routed_by}) on ${subject}`,
    '',
    `${count(files.length, 'file')}${shards > 0 ? ` in ${count(shards, 'shard')}` : ', and nothing to send'}`,
    ...files.map(({ path, added, removed, state }) => `  ${oneLine(path)}  +${added} −${removed}  ${oneLine(state)}`),
    '',
    ...seats.map(({ name, role, model, estimated_tokens: tokens }) =>
      [name, role, model, tokens === null ? null : `about ${count(tokens, 'token')}`]
        .filter(Boolean)
        .map((part) => oneLine(String(part)))
        .join(' · '),
    ),
    ...done_when.map((command) => `Would run: ${oneLine(command)}`),
    '',
    `The opinions would send about ${count(estimated_tokens, 'token')}. Files that seats open and later stages add to that.`,
    ...notes.flatMap((note) => note.split('\n').map((line) => oneLine(line))),
  ];
  process.stdout.write(`${lines.join('\n')}\n`);
}

interface DryRunResult {
  format: 1;
  run: null;
  preset: string | undefined;
  routed_by: string | undefined;
  subject: string;
  files: { path: string; added: number; removed: number; state: string }[];
  shards: number;
  seats: { name: string; role: string; model: string | null; estimated_tokens: number | null }[];
  estimated_tokens: number;
  done_when: string[];
  notes: string[];
}

function dryRunResultOf(
  { start, participants, notes }: ReviewPlan,
  { seatRegistry, world, project }: RunContext,
): DryRunResult {
  const { subject, rules, lineage } = start;
  const state = { ...startState({ ...start, type: 'started', run: '', at: world.now() }), participants };
  const shards = lineage?.kind === 'reused' ? [] : [...start.shards.keys()];
  const workspace = isWebRun(rules.preset, subject) ? null : { read: (): null => null, paths: (): string[] => [] };
  const seats = participants.map((participant) => {
    const turnContext = {
      state,
      stage: { name: 'opinion', round: 0 },
      participant,
      seat: seatRegistry.seat(participant.seat),
      workspace,
      world,
    };
    const bytes = (): number =>
      shards.reduce((sum, shard) => sum + Buffer.byteLength(opinionPrompt({ ...turnContext, shard })), 0);
    const isMember = participant.role === 'member';
    return {
      name: participant.id,
      role: isMember ? participant.persona.title : 'chairman',
      model: participant.model,
      estimated_tokens: isMember ? Math.ceil(bytes() / BYTES_PER_TOKEN) : null,
    };
  });
  const shardsOf = new Map<string, number[]>();
  for (const shard of shards) {
    for (const { path } of start.shards[shard]?.parts ?? [])
      shardsOf.set(path, [...(shardsOf.get(path) ?? []), shard + 1]);
  }
  const stateOf = (path: string): string =>
    shardsOf.has(path) ? `shard ${shardsOf.get(path)?.join(', ')}` : `unchanged since run ${lineage?.run}`;
  return {
    format: 1,
    run: null,
    preset: rules.preset?.name,
    routed_by: rules.route?.because,
    subject: oneLine(subject.description),
    files: subject.files.map(({ path, added, removed, skipped }) => ({
      path,
      added,
      removed,
      state: skipped ? `skipped: ${skipped}` : stateOf(path),
    })),
    shards: shards.length,
    seats,
    estimated_tokens: seats.reduce((sum, seat) => sum + (seat.estimated_tokens ?? 0), 0),
    done_when: rules.doneWhen,
    notes: [...subject.notes, ...project.notes, ...notes, ...(lineage ? [FRESH_NOTE] : [])],
  };
}
