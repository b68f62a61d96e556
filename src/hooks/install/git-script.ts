import { ownWords, shellLine } from './command-line.ts';

/** Any crash exits with 1, so a block has a code of its own. */
const BLOCKED = 10;
const SECTION = /^# >>> council .*\r?\n[\s\S]*?^# <<< council\r?(\n|$)/m;
const SHELL = /^#!.*[/ ](ba|da|k|z)?sh\b.*\n/;

export const SHEBANG = '#!/bin/sh\n';
export const ASIDE = '.before-council';
/** The body of a script that stands in for a hook that could not be edited. It works under any name that it is moved to. */
export const RUN_ASIDE = runIfThere(`$(dirname "$0")/pre-commit${ASIDE}`);
/** As version 0.1.0 wrote it. */
const OLD_RUN_ASIDE = runIfThere(`$0${ASIDE}`);

export interface SectionOptions {
  flags: string[];
  /** Husky gives its scripts to sh, and they need not be executable. */
  husky: boolean;
  /** Names no path of this machine. */
  portable: boolean;
}

/**
 * The section goes first, where no `exit` or `exec` can skip it, and runs the rest of the script before the review:
 * a formatter may yet change the index, and a failing linter makes the review needless.
 */
export function withSection(script: string, { flags, husky, portable }: SectionOptions): string {
  const [node, own] = ownWords().map((word) => shellLine([word]));
  const args = shellLine(['hook', 'run', 'git', '--block-code', String(BLOCKED), ...flags]);
  const section = [
    '# >>> council (format 1): `council hook uninstall git` removes this section',
    'if [ "${COUNCIL_HOOK_IN-}" != "$PWD" ]; then',
    `  COUNCIL_HOOK_IN="$PWD" ${husky ? 'sh -e ' : ''}"$0" "$@" || exit`,
    ...(portable ? [] : [`  if [ -x ${node} ] && [ -f ${own} ]; then council() { ${node} ${own} "$@"; }; fi`]),
    `  council ${args} || case $? in`,
    `    ${BLOCKED} | 130) exit 1 ;;`,
    '    *) echo "council: WARNING: council could not run, so this commit was NOT reviewed." >&2 ;;',
    '  esac',
    '  exit 0',
    'fi',
    '# <<< council\n',
  ].join('\n');
  const rest = withoutSection(script);
  const head = SHELL.exec(rest)?.[0] ?? '';
  return head + section + rest.slice(head.length);
}

export function withoutSection(script: string): string {
  return script.replace(SECTION, '');
}

/** Whether a script without its section does no more than run the hook that was moved aside. */
export function onlyRunsAside(script: string): boolean {
  return [RUN_ASIDE, OLD_RUN_ASIDE].some((body) => script === SHEBANG + body);
}

/** Without a first line that says otherwise, git gives a text file to sh. */
export function isShellScript(script: string): boolean {
  return SHELL.test(script) || !/^\uFEFF|^#!|\0/.test(script);
}

function runIfThere(file: string): string {
  return `if [ -x "${file}" ]; then exec "${file}" "$@"; fi\n`;
}
