import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';

const VERSION = 'version https://git-lfs.github.com/spec/v1\n';
const POINTER = /^(ext-\d-\w+ sha256:[0-9a-f]{64}\n)*oid sha256:[0-9a-f]{64}\nsize \d+\n$/;
const LONGEST_POINTER = 1024;

/** Whether these bytes are a Git LFS pointer and nothing else. */
export function isLfsPointer(bytes: Buffer): boolean {
  if (bytes.length > LONGEST_POINTER) return false;
  const text = bytes.toString('latin1');
  return text.startsWith(VERSION) && POINTER.test(text.slice(VERSION.length));
}

/** What Git LFS would commit for a file. Its own filter would also copy the file into the user's git folder. */
export async function lfsPointerOf(file: Buffer): Promise<Buffer> {
  const hash = createHash('sha256');
  let start = Buffer.alloc(0);
  let size = 0;
  for await (const chunk of createReadStream(file)) {
    if (size === 0) start = chunk;
    size += chunk.length;
    hash.update(chunk);
  }
  if (size === 0 || isLfsPointer(start)) return start;
  return Buffer.from(`${VERSION}oid sha256:${hash.digest('hex')}\nsize ${size}\n`);
}
