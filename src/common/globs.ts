import picomatch from 'picomatch';

/** A pattern that names a folder covers all that is in it. Letter case is ignored, as some file systems do. */
export function matchPaths(patterns: string[]): (path: string) => boolean {
  const globs = patterns.map((pattern) => pattern.replace(/^\.?\/|\/$/g, ''));
  const matches = picomatch(globs, { dot: true, nocase: true });
  return (path) => {
    // A glob's star does not cross a line break, which a name may hold.
    const parts = path.replace(/[\n\r\u2028\u2029]/g, '_').split('/');
    return parts.some((_, index) => matches(parts.slice(0, index + 1).join('/')));
  };
}
