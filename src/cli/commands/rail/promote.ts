import type { Command } from 'commander';
import { EXIT } from '../../../common/errors.ts';
import { oneLine } from '../../../common/text.ts';
import { findFolders } from '../../../config/folders.ts';
import { parseSeatRef } from '../../../config/values.ts';
import { openContext } from '../../../engine/context.ts';
import { bar } from '../../../report/paint.ts';
import { describeFailure } from '../../../seats/failure.ts';
import type { SampleGrade } from '../../../workflows/rail/promotion/grade.ts';
import { type PromotionResult, promoteSeat } from '../../../workflows/rail/promotion/promote.ts';
import type { ConfigFlags } from '../../options.ts';
import { addExamples, textOrJson } from '../../options.ts';
import { type FormatFlag, print } from '../../output/print.ts';

interface PromotionFlags extends ConfigFlags, FormatFlag {
  seat: string;
  adr?: string;
}

const HEADLINES: Record<PromotionResult['result'], string> = {
  promoted: 'PROMOTED from review-only to coder',
  review_only: 'STAYS REVIEW-ONLY',
  failure: 'FAILURE',
};

export function definePromote(command: Command): void {
  command
    .description('have a seat review the locked corpus, 30 small changes, to be promoted to coder')
    .requiredOption('--seat <seat>', 'who is tested, as NAME or NAME:MODEL')
    .option('--adr <file>', 'your written reasons for amending the corpus, which is then locked anew')
    .addOption(textOrJson())
    .action(runPromotion);
  addExamples(command, ['council rail promote --seat codex', 'council rail promote --seat codex --format json']);
}

async function runPromotion(flags: PromotionFlags): Promise<void> {
  const seat = parseSeatRef(flags.seat);
  const { config: configFile, trust, adr } = flags;
  const settings = { rail: { primary: null, peer: seat } };
  const context = await openContext({ folders: await findFolders(), configFile, trust, flags: settings });
  const result = await promoteSeat({ seat, adr, onProgress: showProgress }, context);
  print(flags, result, () => linesOf(result));
  process.exitCode = result.result === 'promoted' ? EXIT.pass : EXIT.fail;
}

function showProgress(done: number, due: number): void {
  const line = `${bar(done / due, 15)} ${done} of ${due} changes reviewed`;
  if (process.stderr.isTTY) process.stderr.write(`${line}${done < due ? '\r' : '\n'}`);
  else if (done % 5 === 0) process.stderr.write(`${line}\n`);
}

function linesOf({ seat, model, result, caught, total, false_positives, ...more }: PromotionResult): string[] {
  const row = (name: string, amount: number): string =>
    `${name.padEnd(16)}${bar(amount / total, total)} ${amount} of ${total}`;
  const triage = more.reviews.filter(({ mark }) => mark !== 'caught' && mark !== 'clean').flatMap(triageLines);
  return [
    `${HEADLINES[result]} · ${seat}${model ? ` (${oneLine(model)})` : ''}`,
    ...more.reasons,
    '',
    row('Caught', caught),
    row('False positives', false_positives),
    ...(more.retried ? [`Retried after a timeout: ${more.retried}`] : []),
    ...(more.amended.length > 0 ? [`Amended and locked anew: ${more.amended.join(', ')}`] : []),
    ...(triage.length > 0 ? ['', 'Triage', ...triage] : []),
    '',
    `Corpus ${more.corpus.slice(0, 10)}, model-labelled`,
  ];
}

function triageLines({ name, kind, flawed, mark, path, lines, defect, findings, failure }: SampleGrade): string[] {
  const said = findings.map(
    ({ severity, at, title, status, lacks }) =>
      `Raised (${[severity, status, ...lacks.map((part) => `lacks ${part}`)].join(', ')}): ${at} ${title}`,
  );
  const details = failure
    ? [describeFailure(failure)]
    : [...(defect ? [`Planted at ${path}:${lines.join(',')}. ${defect}`] : []), ...said.slice(0, 3)];
  return [
    `  ${mark.replace('_', ' ')}: ${name} (${flawed ? kind : 'clean twin'})`,
    ...details.map((detail) => `    ${oneLine(detail, 240)}`),
  ];
}
