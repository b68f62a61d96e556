import { posix } from 'node:path';
import type { SubjectFile } from '../../subject/subject.ts';
import { CONTEXT_FOLDER } from '../../subject/workspace/agent-files.ts';

const LINE_SUFFIX = /(?::(\d+)(?:[-–:]\d+)?|#L(\d+)(?:-L?\d+)?)$/;
const ABSOLUTE = /^(?:\/|~\/|[a-z]+:\/)/i;
// A seat may cite a file's earlier version where it read it.
const EARLIER = new RegExp(`^(.*/)?\\${CONTEXT_FOLDER}/before/`);
const INERT = /\.inert(?=\/|$)/g;

/** A name such as `index.ts` that fits more unchanged files than this names none of them. */
const MAX_NAMESAKES = 20;

/** Splits `src/a.ts:12` and `src/a.ts#L12`. */
export function splitLine(cited: string): { path: string; line: number | null } {
  const text = cited.trim().replace(/^[`"']|[`"']$/g, '');
  const suffix = LINE_SUFFIX.exec(text);
  return { path: text.slice(0, suffix?.index), line: suffix ? Number(suffix[1] ?? suffix[2]) : null };
}

/** Gives the files that a path may mean. It picks from the subject's own list, so no path leads outside. */
export function createResolver(
  files: readonly SubjectFile[],
  treePaths: () => readonly string[],
): (cited: string) => string[] {
  const changed = new Set(files.map(({ path }) => path));
  const renamed = new Map(files.flatMap(({ path, oldPath }) => (oldPath === null ? [] : [[oldPath, path] as const])));
  let byBaseName: Map<string, string[]> | undefined;

  function namesakes(path: string): string[] {
    byBaseName ??= groupByBaseName(new Set([...changed, ...renamed.keys(), ...treePaths()]));
    return byBaseName.get(baseName(path)) ?? [];
  }

  function named(path: string): string[] {
    const known = namesakes(path);
    const spelling = spellings(path).find((name) => known.includes(name));
    if (spelling !== undefined) return [spelling];
    const tail = `/${path.toLowerCase()}`;
    const fitting = known.filter((name) => `/${name.toLowerCase()}`.endsWith(tail));
    return fitting.length > MAX_NAMESAKES ? fitting.filter((name) => changed.has(name)) : fitting;
  }

  return (cited) => {
    if (changed.has(cited)) return [cited];
    const path = posix.normalize(cited.replaceAll('\\', '/')).replace(EARLIER, '');
    const found = [path, path.replace(INERT, '')].map(named).find((names) => names.length > 0) ?? [];
    return [...new Set(found.map((name) => (changed.has(name) ? name : (renamed.get(name) ?? name))))];
  };
}

/** The path itself, then without a diff's prefix or, longest first, without the folders that may lead to the tree. */
function spellings(path: string): string[] {
  if (!ABSOLUTE.test(path)) return [path, path.replace(/^[ab]\//, '')];
  const segments = path.split('/');
  return segments.map((_, index) => segments.slice(index).join('/'));
}

function groupByBaseName(paths: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const group = groups.get(baseName(path));
    if (group) group.push(path);
    else groups.set(baseName(path), [path]);
  }
  return groups;
}

function baseName(path: string): string {
  return posix.basename(path).toLowerCase();
}
