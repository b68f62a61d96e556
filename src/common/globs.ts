import { expand } from 'brace-expansion';
import ignore from 'ignore';
import picomatch from 'picomatch';

type PathTest = (path: string) => boolean;

/**
 * Globs from the top of the repository. One that names a folder covers all that is in it, and one that begins with `!`
 * takes back what earlier ones matched. Letter case is ignored unless asked for, as some file systems do.
 */
export function matchPaths(patterns: string[], { matchCase = false } = {}): PathTest {
  const rules = patterns.flatMap((pattern) => {
    const isException = /^!(?!\()/.test(pattern);
    const glob = pattern.slice(isException ? 1 : 0).replace(/^\.?\/|\/$/g, '');
    return glob ? { isException, matches: picomatch(glob, { dot: true, nocase: !matchCase, nonegate: true }) } : [];
  });
  return (path) => {
    const parts = withoutBreaks(path).split('/');
    const paths = parts.map((_, index) => parts.slice(0, index + 1).join('/'));
    return rules.findLast(({ matches }) => paths.some((one) => matches(one)))?.isException === false;
  };
}

/** Patterns as lines of a .gitignore at the top. `./docs` and `*.{png,svg}`, which git would take literally, work too. */
export function matchAsGitignore(patterns: string[]): PathTest {
  const lines = patterns
    .flatMap((pattern) => (/\{.*,.*\}/.test(pattern) ? expand(pattern) : pattern))
    .map((pattern) => pattern.replace(/^(!?)\.\//, '$1/'));
  const rules = ignore({ ignoreCase: false, allowRelativePaths: true }).add(lines);
  return (path) => path !== '' && rules.ignores(withoutBreaks(path));
}

/** Git's mark for a path that is left out. */
export const EXCEPT = ':!';

/** A file's name as an entry of `createPathTest`, which never leaves another file out. */
export function literalPath(name: string): string {
  return name.startsWith(EXCEPT) ? `./${name}` : name;
}

/**
 * Whether any of a file's names lies within the paths. The last path that matches a name decides. With no paths, or
 * if the first is left out, all other names do.
 */
export function createPathTest(paths: readonly string[] = []): (...names: (string | null | undefined)[]) => boolean {
  if (paths.length === 0) return () => true;
  const rules = paths.map((entry) => ({
    isIn: !entry.startsWith(EXCEPT),
    matches: matchAsPathspec(entry.replace(/^(:!|\.\/)/, '')),
  }));
  const isWithin = (name: string): boolean => rules.findLast(({ matches }) => matches(name))?.isIn ?? !rules[0]?.isIn;
  return (...names) => names.some((name) => name && isWithin(name));
}

function matchAsPathspec(path: string): PathTest {
  const isGlob = /[*?{]/.test(path) && !path.startsWith('!');
  // As in git, `*.ts` and `src/*.ts` reach into the folders below.
  const isMatched = isGlob && matchPaths([path.replace(/(^|\/)(?=\*[^/]*$)/, '$1**/')], { matchCase: true });
  // `app/[id]` is a folder's name as well as a glob.
  return (name) => `${name}/`.startsWith(`${path}/`) || (isMatched && isMatched(name));
}

/** A pattern's star does not cross a line break, which a name may hold. */
function withoutBreaks(path: string): string {
  return path.replace(/[\n\r\u2028\u2029]/g, '_');
}
