import { oneLine } from '../../../common/text.ts';
import type { PlanLine } from './lines.ts';
import { SPAN, spansIn } from './values.ts';

export interface PlanCommands {
  commands: string[];
  /** The sentences that name no command. */
  prose: PlanLine[];
  /** What looks like a command and is not run, with its line and the reason. */
  notes: string[];
}

interface PossibleCommand {
  command: string;
  /** Why it is not run. */
  refusal?: string;
}

const SHELLS = /^(|sh|bash|zsh|shell|console|shell-session|terminal|cmd|bat|powershell|pwsh|text)$/;
const RUNNER =
  /^(?:[A-Z_]+=\S* )*(?:\.\/\S+|npm|npx|pnpm|yarn|bunx?|deno|node|tsc|eslint|vitest|jest|python[\d.]*|pytest|ruff|mypy|flake8|pylint|pyright|golangci-lint|staticcheck|shellcheck|rubocop|phpunit|phpstan|tox|uv|poetry|cargo|go(?= (?:test|vet|build|run))|make(?! (?:sure|certain|it|the|a)\b)|just(?= \S+$)|mvn|gradle|dotnet|bundle|rake|rspec|mix|swift|ctest|cmake|composer|php|docker|git|grep|test(?= -)|cd|sh|bash|true$|false$)(?:\s|$)/;
/** A server or watcher never ends, so it is a step for a person. */
const ENDLESS = /^(npm|pnpm|yarn|bun)( run)? (dev|start|serve|watch)$| (--watch|runserver)(\s|$)/;
/** A step that records or ships the work is no check, and the gate would take it unasked. */
const ACTS =
  /(^|&& ?|; ?)(git (add|commit|push|pull|tag|stash|checkout|switch|reset|restore|clean|merge|rebase|rm|mv)|(npm|pnpm|yarn|cargo) publish|gh pr)(\s|$)/;
const OUGHT_TO_FAIL =
  /(?<!\b(?:no|none|nothing)\b[\w ]*)\b(fails|(should|must|to|expected:\W*) ?fail|exits? (with )?(code )?[1-9]|(not|never) run)\b/i;
const FINDS_NOTHING = /\b(no (match(es)?|results?|output|hits?)|nothing|empty)\b/i;
/** Lines that mean nothing without those around them. */
const SCRIPT = /^(for|while|if|case)\s|<<-?\s*['"]?\w/;
const SETS_UP = /^(cd|export|source|\.)\s[^&;]*$|^\w+=\S*$/;

const VERDICT = /,? (both |all )?((must|should) )?(pass(es)?|succeeds?|(is|are|be) (green|clean))\.?$/i;
/** All that stands around the commands of a line that only lists them. */
const JOINS = /\b(run|and|then|also|plus|first|finally|followed by|as well as)\b|[\s,;:.&+/|→，、]|->/gi;
const UNCLEAR = 'it is unclear whether it is a command. To have it run, give it a line of its own, in backticks';

/** The commands under a Verification label. */
export function readCommands(lines: readonly PlanLine[]): PlanCommands {
  const read: PlanCommands = { commands: [], prose: [], notes: [] };
  const take = (line: PlanLine, candidates: PossibleCommand[]): number => {
    const judged = candidates.map(({ command, refusal }) => ({ command, refusal: refusal ?? refusalOf(command) }));
    const taken = judged.filter(({ refusal }) => !refusal).map(({ command }) => command);
    read.commands.push(...taken);
    read.notes.push(...judged.flatMap(({ command, refusal }) => (refusal ? noteNotRun(line, command, refusal) : [])));
    return taken.length;
  };
  let block: { fence: PlanLine; lines: string[] } | null = null;
  for (const line of lines) {
    if (line.kind === 'code') block?.lines.push(line.text);
    else if (line.kind !== 'fence') {
      const taken = take(line, candidatesIn(line.text));
      if (taken === 0 && isCriterion(line.text)) read.prose.push(line);
      if (taken > 1 && /`,? or `/.test(line.text))
        read.notes.push(`Line ${line.number} says "or", but each of its commands must pass.`);
    } else if (block === null) block = { fence: line, lines: [] };
    else {
      take(block.fence, candidatesOfBlock(block.fence.text, block.lines));
      block = null;
    }
  }
  return { ...read, commands: [...new Set(read.commands)] };
}

/** The commands of criteria such as "`npm test` passes". */
export function readMustPass(criteria: readonly PlanLine[]): PlanCommands {
  const mustPass = ({ text }: PlanLine): boolean =>
    /^`[^`]+` exits 0\.?$|\b(pass|passes|succeeds): `[^`]+`$/i.test(text) || (VERDICT.test(text) && onlyLists(text));
  return readCommands(criteria.filter(mustPass));
}

/** Notes the commands that stand alone or under a label that the gate does not know, such as "Lint:". */
export function noteUnlabelled(lines: readonly PlanLine[], taken: readonly string[]): string[] {
  return lines
    .filter(({ kind, text }) => kind !== 'code' && onlyLists(text.replace(/^[\w *-]{1,40}:\**/, '')))
    .flatMap((line) =>
      spansIn(line.text)
        .filter(
          (span) =>
            (RUNNER.test(span) || /^[a-z][\w-]* [\w.-]/.test(span)) && !refusalOf(span) && !taken.includes(span),
        )
        .map((span) => noteNotRun(line, span, 'it stands under no label such as "Verification:"')),
    );
}

function noteNotRun({ number }: PlanLine, command: string, reason: string): string {
  return `Line ${number}: \`${oneLine(command, 100)}\` is not run, as ${reason}.`;
}

function candidatesIn(written: string): PossibleCommand[] {
  const quoted = written.replace(/["“”]/g, '`');
  const text = !written.includes('`') && onlyLists(quoted) ? quoted : written.replaceAll('``', '`');
  const spans = spansIn(text).map((span) => span.replace(/^\$ /, ''));
  const words = text.replace(SPAN, '');
  const unclosed = words
    .split('`')
    .slice(1)
    .map((command) => ({ command, refusal: 'its backtick is never closed' }));
  if (spans.length === 0 && unclosed.length === 0) return candidatesWithoutSpans(text);
  // Several single words, none of them a known program, may as well be the names of functions or tests.
  const isListed =
    onlyLists(text) && (spans.length === 1 || spans.some((span) => RUNNER.test(span) || /[ /.]/.test(span)));
  const commands = spans.filter((span) => RUNNER.test(span) || (isListed && looksRunnable(span)));
  const doubtful = spans.filter((span) => !commands.includes(span) && looksRunnable(span) && !isName(span));
  const oughtToFail = OUGHT_TO_FAIL.test(words) || (FINDS_NOTHING.test(words) && /\b(grep|rg) /.test(text));
  const refusal = oughtToFail
    ? 'its line speaks of a failure, and the gate judges only commands that must pass'
    : undefined;
  return [
    ...withSetUp(commands).map((candidate) => ({ refusal, ...candidate })),
    ...doubtful.map((command) => ({ command, refusal: UNCLEAR })),
    ...unclosed,
  ];
}

/** Without backticks, only a known program shows where a command begins. */
function candidatesWithoutSpans(text: string): PossibleCommand[] {
  const line = text.replace(/^(\$|run) /i, '').replace(VERDICT, '');
  const parts = /["']/.test(line)
    ? [line]
    : line.split(/,? (?:and then|and|then) |, /).map((part) => part.replace(/^run /, ''));
  const commands = parts.filter((part) => RUNNER.test(part));
  const isDoubtful = (part: string): boolean =>
    (commands.length > 0 && part.split(' ').length < 4) ||
    /^[a-z][\w./-]*( (.* )?(--?\w|\.\/)|( [\w:-]+)?$)/.test(part);
  return [
    ...withSetUp(commands),
    ...parts
      .filter((part) => !commands.includes(part) && isDoubtful(part))
      .map((command) => ({ command, refusal: UNCLEAR })),
  ];
}

function candidatesOfBlock(info: string, block: readonly string[]): PossibleCommand[] {
  const [language = ''] = info.toLowerCase().split(/\s/);
  if (!SHELLS.test(language)) {
    const refusal = `its block is marked "${oneLine(language, 20)}", not "sh"`;
    return block.slice(0, 1).map((command) => ({ command, refusal }));
  }
  if (block.some((line) => SCRIPT.test(line))) return [{ command: ['set -e', ...block].join('\n') }];
  const lines = block
    .join('\n')
    .replace(/ ?\\\n|(?<=&&|\|)\n/g, ' ')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('#'));
  // Where a prompt marks the commands, the other lines are their output.
  const prompted = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
  const commands = (prompted.length > 0 ? prompted : lines).map((line) => line.replace(/\s#\s[^'"]*$/, '').trim());
  return withSetUp(commands);
}

/** Each command runs in a shell of its own, so it takes the `cd` and `export` before it along. */
function withSetUp(lines: readonly string[]): PossibleCommand[] {
  return lines.flatMap((line, index): PossibleCommand[] => {
    if (!SETS_UP.test(line))
      return [{ command: [...lines.slice(0, index).filter((one) => SETS_UP.test(one)), line].join(' && ') }];
    const refusal = 'each command has a shell of its own. Join it to the next with &&';
    return index === lines.length - 1 ? [{ command: line, refusal }] : [];
  });
}

function refusalOf(command: string): string | undefined {
  if (ENDLESS.test(command)) return 'it never ends';
  return ACTS.test(command) ? 'it records or ships the work' : undefined;
}

function onlyLists(text: string): boolean {
  const around = text.replace(/ Expected:.*$/i, '').replace(VERDICT, '');
  return around.includes('`') && around.replace(SPAN, '').replace(JOINS, '') === '';
}

function looksRunnable(span: string): boolean {
  return /^(\(?[\w./-]+|[A-Z_]+=\S*|[[!]) |^[\w-]+$|\.sh$|^(bin|scripts?)\/[\w-]+$/.test(span);
}

/** A value or an identifier, as a sentence about the code has them. */
function isName(span: string): boolean {
  return /^(null|undefined|nil|\d.*|\w*[A-Z_]\w*( [^=]*)?)$/.test(span);
}

/** A step on the way, such as a test that is still to fail, says nothing of the finished phase. */
function isCriterion(text: string): boolean {
  return !/:$|^\*\*Step\b|Expected:\W*fail/i.test(text) && !spansIn(text).some((span) => ACTS.test(span));
}
