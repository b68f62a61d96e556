import picomatch from 'picomatch';

/** A pattern that names a folder covers all that is in it. Letter case is ignored, as some file systems do. */
export function matchPaths(patterns: string[]): (path: string) => boolean {
  const globs = patterns.map((pattern) => pattern.replace(/^\.?\/|\/$/g, '')).flatMap((glob) => [glob, `${glob}/**`]);
  const matches = picomatch(globs, { dot: true, nocase: true });
  // A glob's star does not cross a line break, which a name may hold.
  return (path) => matches(path.replace(/[\n\r\u2028\u2029]/g, '_'));
}
