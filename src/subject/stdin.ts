import { once } from 'node:events';
import { createReadStream, fstatSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { CouncilError, codeOf, messageOf } from '../common/errors.ts';
import { oneLine } from '../common/text.ts';
import { formatSize } from './limits.ts';

const MOST_BYTES = 128 * 2 ** 20;
const SOCKET_PATIENCE_MS = 100;

let standardInput: Promise<Buffer> | undefined;

/** Whether standard input is a shell pipe, or a redirected file that holds something. */
export function hasPipe(): boolean {
  const stats = fstatSync(0);
  return stats.isFIFO() || (stats.isFile() && stats.size > 0);
}

/** What was piped in; null when nothing was. */
export async function readPipe(): Promise<Uint8Array | null> {
  if (!hasPipe() && !(await socketSpeaks())) return null;
  const bytes = await readInput('-');
  return bytes.length > 0 ? bytes : null;
}

/** A file that the user named, or standard input for `-`. */
export function readInput(file: string): Promise<Buffer> {
  if (file !== '-') return readAll(createReadStream(file), file);
  standardInput ??= readAll(process.stdin, 'Standard input');
  return standardInput;
}

// A program that starts council often hands it a socket, and may neither write to it nor close it.
async function socketSpeaks(): Promise<boolean> {
  if (!fstatSync(0).isSocket()) return false;
  try {
    await once(process.stdin, 'readable', { signal: AbortSignal.timeout(SOCKET_PATIENCE_MS) });
    return true;
  } catch {
    process.stdin.destroy();
    return false;
  }
}

async function readAll(stream: Readable, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new Error(`it holds more than ${formatSize(MOST_BYTES)}`);
      chunks.push(chunk);
    }
  } catch (error) {
    const reasons: Record<string, string> = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' };
    throw new CouncilError(
      oneLine(`${name} cannot be read: ${reasons[codeOf(error) ?? ''] ?? messageOf(error)}.`),
      'Name a readable text file. --file can be given several times.',
    );
  }
  return Buffer.concat(chunks);
}
