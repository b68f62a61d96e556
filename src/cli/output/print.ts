import type { Command } from 'commander';
import { CouncilError } from '../../common/errors.ts';
import type { Format } from '../../report/formats.ts';
import { linesText } from '../../report/inert.ts';
import { toJson } from '../../report/json.ts';
import { codeBlock } from '../../report/markdown/escape.ts';
import { choice, outputOption } from '../options.ts';
import { checkOutputFile, outputFiles, writeOutputFiles } from './files.ts';
import type { OutputFlags } from './result.ts';

export interface FormatFlag {
  format: string;
  output?: string[];
}

/** Any result can be printed in these. The other formats are for one review. */
const PLAIN_FORMATS = ['text', 'markdown', 'json'] as const;

type PlainFormat = (typeof PLAIN_FORMATS)[number];

/** `--format` and `--output` for a step of a workflow. A file that cannot be written is refused before the step is taken. */
export function addStepOutput(command: Command): Command {
  return command
    .addOption(choice('--format <format>', 'how to print the result (default: text)', PLAIN_FORMATS))
    .addOption(outputOption())
    .hook('preAction', () => {
      const flags = command.opts<OutputFlags>();
      const other = reviewFormatIn(flags);
      if (other) {
        throw new CouncilError(
          `This result is written as text, Markdown or JSON, and ${other} is for one review.`,
          `\`council runs --of RUN\` lists a run's reviews, and \`council show REVIEW --format ${other}\` prints one.`,
        );
      }
      for (const { path } of outputFiles(flags)) checkOutputFile(path);
    });
}

/** Prints a result that is no review, then writes every `--output`. */
export function print(flags: Partial<FormatFlag>, json: object, lines: () => string[]): void {
  const render = (format: string): string => renderPlain(format, json, () => linesText(lines()));
  process.stdout.write(render(flags.format ?? 'text'));
  writeOutputFiles(outputFiles(flags as OutputFlags), render);
}

export function renderPlain(format: string, json: object, text: () => string): string {
  if (format === 'json') return toJson({ format: 1, ...json });
  // Its columns line up only in a code block, where untrusted text also stays text.
  return format === 'markdown' ? `${codeBlock(text().trimEnd(), 'text')}\n` : text();
}

export function isPlainFormat(format: Format): format is PlainFormat {
  return PLAIN_FORMATS.some((plain) => plain === format);
}

/** The first format that the flags ask for and that only a review has. */
export function reviewFormatIn(flags: OutputFlags): Format | undefined {
  return [flags.format ?? 'text', ...outputFiles(flags).map(({ format }) => format)].find((one) => !isPlainFormat(one));
}
