/** The files of a dependency into which installers write the checkout's absolute path. */
export const NAMES_CHECKOUT = {
  node: /(^|\/)\.bin\/[^/]+$|^\.[^/]+$/,
  python:
    /^(bin|Scripts)\/[^/]+$|^pyvenv\.cfg$|\.(pth|egg-link)$|site-packages\/[^/]*editable[^/]*$|\/direct_url\.json$/,
  other: /^(bin|composer)\/[^/]+$/,
};

const LONGEST_SHEBANG = 127;

/** The text with `folder` wherever it named `root`. */
export function relocateText(text: string, root: string, folder: string): string {
  const [start = '', ...pieces] = text.split(root);
  // `/srv/shop-tools` is not in `/srv/shop`.
  const moved = pieces.reduce((done, piece) => done + (/^[\w.-]/.test(piece) ? root : folder) + piece, start);
  return moved === text ? text : mendShebang(quoteActivation(moved, folder), folder);
}

/** `venv` quotes the path in `activate` only when its own needed that. */
function quoteActivation(text: string, folder: string): string {
  return text.replace(/(?<=VIRTUAL_ENV=)\/.*/g, (path) => (path.startsWith(folder) ? `"${path}"` : path));
}

/** The kernel takes no long path and no space there. In its place go two lines that sh runs and Python skips. */
function mendShebang(text: string, folder: string): string {
  if (!text.startsWith(`#!${folder}`)) return text;
  return text.replace(/^#!(.*\/(?:python|pypy)[^/\s]*)(.*)/, (line, python: string, flags: string) =>
    /\s/.test(python) || line.length > LONGEST_SHEBANG
      ? `#!/bin/sh\n'''exec' "${python}"${flags} "$0" "$@"\n' '''`
      : line,
  );
}
