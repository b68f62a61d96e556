import type { Command } from 'commander';
import { parseSeatRef } from '../../config/values.ts';
import type { Session } from '../../engine/session.ts';
import { requireReason } from '../../engine/triage/apply.ts';
import { openVerifyContext, startVerification } from '../../workflows/verify/verification.ts';
import { concludeRun } from '../conclude.ts';
import {
  addConfigOptions,
  addExamples,
  addOutputOptions,
  addSubjectOptions,
  type ConfigFlags,
  modeOption,
  newWaiversOption,
  type SubjectFlags,
} from '../options.ts';
import { outputFiles } from '../output/files.ts';
import { checkOutputs, findPlaceFor, type OutputFlags } from '../output/result.ts';
import { selectionOf, subjectSettings } from '../selection.ts';
import { type Mode, modeOf } from '../terminal.ts';
import { visitReview } from '../visit-room.ts';

interface VerifyFlags extends ConfigFlags, SubjectFlags, OutputFlags {
  author?: string;
  peerProvider?: string;
  task?: string;
  stage?: string;
  floorOnly?: boolean;
  mode?: Mode;
  override?: string;
  acceptNewWaivers?: boolean;
}

export function define(command: Command): void {
  addSubjectOptions(command)
    .option('--author <seat[:model]>', 'who wrote it (default: `builder` of the configuration, else claude)')
    .option('--peer-provider <seat[:model]>', 'who reviews it (default: as independent of the author as can be)')
    .option('--task <id>', 'the same task and stage again is its next iteration, 3 at most')
    .option('--stage <name>', 'such as spec, plan or code (default: review)')
    .option('--floor-only', 'run the floor checks and ask no model')
    .option('--override <reason>', 'let this exact subject pass, with the reason on record')
    .addOption(modeOption("counts only the base's waivers"))
    .addOption(newWaiversOption());
  addConfigOptions(addOutputOptions(command, 'jsonl'));
  addExamples(command, [
    'council verify --author claude:opus                  the branch; exit 1 if blocked, 3 if inconclusive',
    'council verify --file plan.md --task T-12 --stage plan --output plan-review.md',
    'council verify --staged --floor-only',
  ]);
  command.action(verify);
}

async function verify(flags: VerifyFlags): Promise<void> {
  checkOutputs(flags);
  const { override } = flags;
  if (override !== undefined) await requireReason(override);
  const mode = modeOf(flags);
  const session = await start(flags, mode === 'ci');
  // The files get their formats first, so that the default for stdout does not make review.md JSON Lines.
  const output = outputFiles(flags).map(({ format, path }) => `${format}=${path}`);
  try {
    if (mode === 'room' && override === undefined) await visitReview(session, flags);
    else await concludeRun(session, { format: flags.format ?? 'jsonl', output, override }, true);
  } finally {
    await session.close();
  }
}

async function start(flags: VerifyFlags, ci: boolean): Promise<Session> {
  const [author, peer] = [flags.author, flags.peerProvider].map((name) =>
    name === undefined ? null : parseSeatRef(name),
  );
  const { config: configFile, trust, task, stage, floorOnly, acceptNewWaivers } = flags;
  const [folders, selection] = await Promise.all([findPlaceFor(flags), selectionOf(flags, 'ignore')]);
  const settings = { ...subjectSettings(flags), ...(peer && { peer_review: { provider: peer } }) };
  const { target, context } = await openVerifyContext(selection, { folders, configFile, trust, flags: settings });
  return startVerification(target, { author, peer, task, stage, floorOnly, ci, acceptNewWaivers }, context);
}
