import { createHash } from 'node:crypto';
import type { Objects } from './objects.ts';
import { git, streamGit } from './run.ts';

/** The size of each object that exists, by the name given. */
export async function blobSizes({ root, env }: Objects, names: string[]): Promise<Map<string, number>> {
  if (names.length === 0) return new Map();
  const output = await git(root, ['cat-file', '--buffer', '--batch-check=%(objectsize)'], {
    env,
    input: linesOf(names),
  });
  const sizes = output.split('\n').map(Number);
  return new Map(names.flatMap((name, index) => (Number.isNaN(sizes[index]) ? [] : [[name, sizes[index] ?? 0]])));
}

/** Each existing object's name and bytes, in order, from one process and with one in memory at a time. */
export async function* readBlobs({ root, env }: Objects, names: string[]): AsyncGenerator<[string, Buffer]> {
  if (names.length === 0) return;
  let chunks: Buffer[] = [];
  let held = 0;
  let needed = 0;
  let next = 0;
  const args = ['cat-file', '--buffer', '--batch=%(objectsize)'];
  for await (const chunk of streamGit(root, args, { env, input: linesOf(names) })) {
    chunks.push(chunk);
    held += chunk.length;
    if (held < needed) continue;
    let rest = Buffer.concat(chunks);
    needed = 0;
    for (let start = rest.indexOf('\n') + 1; start > 0; start = rest.indexOf('\n') + 1) {
      const size = Number(rest.toString('latin1', 0, start));
      const end = Number.isNaN(size) ? start : start + size + 1;
      if (end > rest.length) {
        needed = end;
        break;
      }
      if (end > start) yield [names[next] ?? '', rest.subarray(start, end - 1)];
      next += 1;
      rest = rest.subarray(end);
    }
    chunks = [rest];
    held = rest.length;
  }
}

/** The first bytes of a blob that is too large to read. */
export async function peekBlob({ root, env }: Objects, id: string): Promise<Buffer> {
  for await (const chunk of streamGit(root, ['cat-file', 'blob', id], { env })) return chunk;
  return Buffer.alloc(0);
}

/** Whether `bytes` are the blob that `id` names. */
export function isBlob(bytes: Uint8Array, id: string): boolean {
  return objectId('blob', bytes, id) === id;
}

/** The id of the tree with no files, in the repository that `sample` is an id of. */
export function emptyTree(sample: string): string {
  return objectId('tree', new Uint8Array(), sample);
}

function objectId(type: string, bytes: Uint8Array, sample: string): string {
  const hash = createHash(sample.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`${type} ${bytes.length}\0`).update(bytes).digest('hex');
}

function linesOf(names: string[]): string {
  return `${names.join('\n')}\n`;
}
