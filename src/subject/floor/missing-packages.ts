import { posix } from 'node:path';
import { isMapping } from '../../common/json.ts';
import type { Objects } from '../../git/objects.ts';
import { git, splitFields } from '../../git/run.ts';
import { isManifest } from '../checkout/dependencies.ts';

// As Node, bundlers, Python, Ruby and the shell say it.
const NOT_FOUND =
  /(?:Cannot find (?:module|package)|Failed to resolve import|No module named|cannot load such file --) ['"]?([@\w][\w@/.-]*)|([\w.-]+): (?:command )?not found/g;
const DEPENDENCY_KEYS = /^(dev|peer|optional)?dependencies$/i;

/** The package that `output` says is missing, though the tree's manifests ask for it. A wrong import is not one. */
export async function findUninstalled(output: string, tree: string, { root, env }: Objects): Promise<string | null> {
  const names = new Set(Array.from(output.matchAll(NOT_FOUND), ([, module, program]) => module ?? program ?? ''));
  if (names.size === 0) return null;
  const paths = splitFields(await git(root, ['ls-tree', '-r', '-z', '--name-only', tree], { env }));
  const declared = new Set<string>();
  for (const path of paths.filter((one) => isManifest(one) && !/lock|shrinkwrap/.test(posix.basename(one)))) {
    const text = await git(root, ['cat-file', 'blob', `${tree}:${path}`], { env });
    for (const name of path.endsWith('.json') ? dependenciesIn(text) : requirementsIn(text)) declared.add(spelt(name));
  }
  // A Python project names its own packages in the same file as those that it needs.
  const isOwn = (name: string): boolean => paths.some((path) => `/${path}`.includes(`/${name}/__init__.py`));
  return [...names].find((name) => declared.has(spelt(name)) && !isOwn(name)) ?? null;
}

/** Less the project's own packages, which may be missing because they are not built. */
function dependenciesIn(json: string): string[] {
  try {
    return Object.entries(JSON.parse(json))
      .flatMap(([key, listed]) => (DEPENDENCY_KEYS.test(key) && isMapping(listed) ? Object.entries(listed) : []))
      .filter(([, version]) => !/^(workspace|file|link):/.test(String(version)))
      .map(([name]) => name);
  } catch {
    return [];
  }
}

/** The words that begin a line or a quoted text, less the project's own name, folders and entry points. */
function requirementsIn(text: string): string[] {
  const lines = text.replace(/^\s*(name|packages|include|py[-_]modules)\s*=.*|.*=\s*["'][\w.]+:\w+["']|#.*/gm, '');
  return Array.from(lines.matchAll(/(?:^\s*|["'])([\w.-]+)/gm), ([, name = '']) => name);
}

function spelt(name: string): string {
  return name.toLowerCase().replaceAll('_', '-');
}
