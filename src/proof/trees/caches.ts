// No run may keep what it built, or a script could leave a message for the next. So council builds first, by itself.
import { mkdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isRealFolder, isTaken } from '../folders.ts';
import type { Limits } from '../limits.ts';
import type { Content } from '../sandbox/box.ts';
import { quote } from '../sandbox/confine.ts';
import { runInSandbox } from '../sandbox/run.ts';
import { contentsFor, foldersOf } from './additions.ts';
import type { Side, Trees } from './prepare.ts';
import { setTimes } from './times.ts';

interface Compiler {
  extension: string;
  /** Builds the package in the working folder with its tests, and runs none. */
  command: string;
  /** Runs after the packages' commands. */
  once?: string;
  /** From the top of the box. */
  cache: string;
  /** Whether the cache goes by content, so that both sides can share one. */
  isShared: boolean;
}

const COMPILERS: Compiler[] = [
  {
    extension: '.go',
    command: 'go build .; go test -exec true .',
    // `go test` compiles and vets what a proof imports, which the package itself may not.
    once: `mkdir ../tmp/usual && cd ../tmp/usual && go mod init usual && echo 'package usual; import (_ "encoding/json"; _ "testing")' >a_test.go && go test`,
    cache: 'cache/go',
    isShared: true,
  },
  { extension: '.rs', command: 'cargo build; cargo test --no-run', cache: 'tree/target', isShared: false },
];
const MOST_PACKAGES = 20;

/** Builds the changed packages in the sandbox, and has every run start with a copy of the compiler's cache. */
export async function fillCaches(trees: Trees, changed: string[], limits: Limits, signal: AbortSignal): Promise<void> {
  const sides = trees.base ? [trees.change, trees.base] : [trees.change];
  for (const compiler of COMPILERS) {
    const folders = changed.filter((path) => path.endsWith(compiler.extension)).map((path) => posix.dirname(path));
    const packages = [...new Set(folders)].slice(0, MOST_PACKAGES);
    if (packages.length === 0 || sides.some((side) => holds(side, compiler.cache))) continue;
    const caches: Content[] = [];
    for (const side of sides) {
      const kept = join(trees.sandbox.site, `cache${compiler.extension}${caches.length}`);
      const earlier = compiler.isShared ? caches.slice(-1) : [];
      const contents = [...(await contentsFor(trees, side, { files: [], command: '' }, [])), ...earlier];
      const builds = packages.map((folder) => `(cd ${quote(`./${folder}`)} && { ${compiler.command}; })`);
      const command = `{ ${builds.join('; ')}; (${compiler.once ?? 'true'}); } >/dev/null 2>&1; cp -R ../${compiler.cache}/. ${quote(kept)}`;
      mkdirSync(kept);
      const { code, limit } = await runInSandbox(trees.sandbox, { command, contents, limits, signal, kept });
      if (code !== 0 || limit || !isRealFolder(trees.sandbox.site, posix.basename(kept))) break;
      setTimes(kept, trees.time);
      caches.push({ path: compiler.cache, layers: [kept] });
    }
    // For both sides or for neither. A run without a cache only takes longer.
    if (caches.length < sides.length) continue;
    for (const [index, side] of sides.entries())
      side.contents.push(...caches.slice(compiler.isShared ? -1 : index).slice(0, 1));
  }
}

/** As when `setup` has built the project. */
function holds(side: Side, cache: string): boolean {
  return cache.startsWith('tree/') && foldersOf(side).some((folder) => isTaken(folder, posix.relative('tree', cache)));
}
