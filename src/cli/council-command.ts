import type { Command } from 'commander';
import type { CouncilFlags } from './convene.ts';
import {
  addConfigOptions,
  addExamples,
  addOutputOptions,
  addProofOptions,
  addSubjectOptions,
  effortOption,
  modeOption,
  newWaiversOption,
  wholeNumber,
} from './options.ts';
import { loadOpening } from './room.ts';
import { modeOf } from './terminal.ts';

/** `council [request]` itself. Only its options live here, so that `--help` loads nothing else. */
export function defineCouncil(program: Command): void {
  program
    .description(
      'Several models review a change, a document or a question. Code checks their evidence and computes the verdict.',
    )
    .usage('[request] [options]\n       council <command> [options]')
    .argument('[request...]', 'what to review or decide, in your own words');
  addSubjectOptions(program)
    .optionsGroup('The council:')
    .option('--preset <name>', 'skip routing and use this preset (see `council presets`)')
    .option('--members <seats>', 'who gives opinions, such as gemini,codex or claude:opus,ollama')
    .option('--chairman <seat>', 'who rules on disputes and sums up')
    .addOption(effortOption())
    .option('--lang <language>', 'the language of the prose')
    .option('--extra-rounds <number>', 'rounds that the chairman may call (default: 2)', wholeNumber)
    .option('--max-tokens <number>', 'start no further turn once the run has used this many', wholeNumber)
    .option('--fresh', 'ask again about everything, even what an earlier run reviewed')
    .option('--dry-run', 'show files, shards, seats and estimated tokens, and ask no model');
  addProofOptions(program)
    .optionsGroup('The gate:')
    .addOption(modeOption('is a gate that exits 1 on a fail'))
    .option('--override <reason>', 'let this exact subject pass, with the reason on record')
    .addOption(newWaiversOption())
    .optionsGroup('Options:');
  addConfigOptions(addOutputOptions(program));
  addExamples(program, [
    'council                                   open the room',
    'council "review this change"              the branch, with uncommitted work',
    'council "is this plan sound?" --file plan.md',
    'council --mode ci --output review.md      exit 0 pass, 1 fail, 3 inconclusive',
  ]);
  program.action(async (words: string[], flags: CouncilFlags) => {
    const request = words.join(' ');
    const opensRoom = modeOf(flags) === 'room' && !flags.dryRun && flags.override === undefined;
    const window = opensRoom ? (await loadOpening()).openWindow(request) : undefined;
    return (await import('./convene.ts')).convene(request, flags, window);
  });
}
