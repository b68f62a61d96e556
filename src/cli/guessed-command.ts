import { CouncilError } from '../common/errors.ts';
import { closest } from '../common/suggest.ts';
import { oneLine } from '../common/text.ts';
import type { Folders } from '../config/folders.ts';
import { runIds } from '../record/runs.ts';
import { FORMATS } from '../report/formats.ts';
import { COMMAND_GROUPS } from './command-table.ts';
import { findingId } from './options.ts';

/** What people type out of habit, and the command that does it here. RUN and F1 stand for those that were typed. */
const GUESSES = new Map(
  Object.entries({
    runs: 'status list ls log logs history recent stats cost',
    'runs prune': 'prune clean delete remove rm clear reset',
    'show RUN': 'last latest previous report result results findings summary view print get export',
    'resume RUN': 'continue retry rerun re-run again',
    'open RUN': 'reopen triage',
    init: 'config configure setup set',
    doctor: 'login logout auth whoami info seats models test ping health',
    'waive F1 --reason "…"': 'dismiss reject ignore suppress',
    'fix --finding F1': 'accept',
    'fix --apply': 'apply',
    'fix --discard': 'discard',
    'override --help': 'approve',
    'hook --help': 'install uninstall',
    '--help': 'commands usage docs start room ui tui chat serve watch stop cancel abort quit exit undo yes y ok',
    '--version': 'version update upgrade',
  }).flatMap(([command, words]) => words.split(' ').map((word): [string, string] => [word, command])),
);
const ASK = 'ask "…" --finding F1';
const FINDING = /^f\d+(?:[,-]f?\d+)*,?$/i;
/** What follows a command, and makes no request. */
const ARGUMENTS = new Set([
  ...`all and it the my last latest run runs finding findings result results report patch fix hook hooks preset presets
  seat seats waivers members chairman config show set claude codex gemini critical high medium low fixed`.split(/\s+/),
  ...FORMATS,
]);
const RUN_ID = /^(?=.*\d)[k-z][0-9a-z]{10}$/;
const SHORTEST_ID = 5;
const ACCEPTING = 'To accept it for later, press `a` in the room, which `council open` shows. ';

/** A guess at a command must not cost a council. */
export function refuseGuessedCommand(request: string, folders: Folders): void {
  const words = request.trim().toLowerCase().split(/\s+/);
  const run = words.length > 3 ? undefined : words.find((word) => isRunId(word, folders));
  const command = commandMeant(words, run);
  if (command === null) return;
  const finding = /(?<=^| )f?\d+(?=[ ,-]|$)/.exec(words.join(' '))?.[0];
  const meant = command.replace(' RUN', run ? ` ${run}` : '').replace('F1', findingId(finding ?? 'F1'));
  throw new CouncilError(
    `"${oneLine(request, 80)}" is not a command. Did you mean \`council ${meant}\`?`,
    `${words[0] === 'accept' ? ACCEPTING : ''}To put it to the council, write the request as a sentence.`,
  );
}

function commandMeant(words: string[], run: string | undefined): string | null {
  const [first = '', ...rest] = words;
  const guess = GUESSES.get(first) ?? nearCommand(first);
  // A reason may follow the finding, as in "dismiss F1 it is a test key".
  if (guess && /^(waive|fix|prove)/.test(guess) && FINDING.test(rest[0] ?? '')) return guess;
  if (FINDING.test(first) && /^(is|was)( \w+){1,3}$/.test(rest.join(' '))) return ASK;
  if (!rest.every((word) => word === run || ARGUMENTS.has(word) || FINDING.test(word) || /^\d+,?$/.test(word)))
    return null;
  if (guess === 'runs' && /^presets?$/.test(rest.at(-1) ?? '')) return 'presets';
  if (guess) return run && guess === 'show' ? 'show RUN' : guess;
  if (run) return 'show RUN';
  return words.some((word) => FINDING.test(word)) ? ASK : null;
}

function nearCommand(word: string): string | null {
  const names = COMMAND_GROUPS.flatMap(({ commands }) => commands.map(({ name }) => name));
  const near = /^[\w-]+$/.test(word) ? closest(word, [...names, 'help', 'version']) : null;
  return near && (GUESSES.get(near) ?? near);
}

function isRunId(word: string, folders: Folders): boolean {
  if (RUN_ID.test(word)) return true;
  return (
    word.length >= SHORTEST_ID && /^[k-z][0-9a-z]+$/.test(word) && runIds(folders).some((id) => id.startsWith(word))
  );
}
