import type { Command } from 'commander';
import { addExamples, textOrJson } from '../../options.ts';
import { runPromotion } from '../../promotion.ts';

/** Only the options live here, so that `rail check` loads nothing of the promotion gate. */
export function definePromote(command: Command): void {
  command
    .description('have a seat review the locked corpus, 30 small changes, to be promoted to coder')
    .requiredOption('--seat <seat>', 'who is tested, as NAME or NAME:MODEL')
    .option('--adr <file>', 'your written reasons for amending the corpus, which is then locked anew')
    .addOption(textOrJson())
    .action(runPromotion);
  addExamples(command, ['council rail promote --seat codex', 'council rail promote --seat codex --format json']);
}
