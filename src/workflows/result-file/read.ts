import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import * as z from 'zod';
import { CouncilError, messageOf } from '../../common/errors.ts';
import { oneLine } from '../../common/text.ts';
import { requireFormat } from '../../record/files.ts';

const MOST_MEGABYTES = 64;

/** As much of a JSON result as `schema` asks for. Anyone may have written the file. `-` is standard input. */
export async function readResultFile<T>(file: string, schema: z.ZodType<T>): Promise<T> {
  try {
    if (file !== '-' && (await stat(file)).size > MOST_MEGABYTES * 2 ** 20)
      throw new Error(`it is larger than ${MOST_MEGABYTES} MB`);
    const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file));
    const json: unknown = JSON.parse(new TextDecoder().decode(bytes));
    const { data } = z.object({ format: z.number() }).safeParse(json);
    if (!data) throw new Error('it has no `format`');
    requireFormat(data.format, file);
    return schema.parse(json, { reportInput: true });
  } catch (error) {
    if (error instanceof CouncilError) throw error;
    throw new CouncilError(
      `Cannot read ${oneLine(file)} as a council's result: ${oneLine(causeOf(error), 200)}`,
      'Name a file that --format json or --output json=FILE wrote.',
    );
  }
}

function causeOf(error: unknown): string {
  const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
  if (!issue) return messageOf(error);
  const fault = issue.code === 'custom' ? issue.message : issue.input === undefined ? 'is missing' : 'is not valid';
  return `\`${z.core.toDotPath(issue.path)}\` ${fault}`;
}
