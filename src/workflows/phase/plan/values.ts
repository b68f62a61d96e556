import type { Line } from './lines.ts';

const LONGEST_PATH = 300;
const SPAN = /`([^`]+)`/g;
const SHELLS = /^(|sh|bash|zsh|shell|console|shell-session|terminal|cmd|bat|powershell|pwsh|text)$/;
const RUNNER =
  /^(?:[A-Z_]+=\S* )*(?:\.\/\S+|npm|npx|pnpm|yarn|bunx?|deno|node|tsc|eslint|vitest|jest|python[\d.]*|pytest|ruff|mypy|tox|uv|poetry|cargo|go(?= (?:test|vet|build|run))|make(?! (?:sure|certain|it|the|a)\b)|just(?= \S+$)|mvn|gradle|dotnet|bundle|rake|rspec|mix|swift|ctest|cmake|composer|php|docker|git|grep|test(?= -)|cd|sh|bash|true$|false$)(?:\s|$)/;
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

/** The commands under a Verification label, and the sentences there that name none. */
export function readCommands(lines: readonly Line[]): { commands: string[]; prose: Line[] } {
  const commands: string[] = [];
  const prose: Line[] = [];
  let block: { isShell: boolean; lines: string[] } | null = null;
  for (const line of lines) {
    if (line.kind === 'code') block?.lines.push(line.text);
    else if (line.kind !== 'fence') {
      const found = commandsIn(line.text).filter(isCheck);
      commands.push(...found);
      if (found.length === 0 && isCriterion(line.text)) prose.push(line);
    } else if (block === null) block = { isShell: SHELLS.test(line.text.toLowerCase()), lines: [] };
    else {
      if (block.isShell) commands.push(...commandsOfBlock(block.lines).filter(isCheck));
      block = null;
    }
  }
  return { commands: [...new Set(commands)], prose };
}

export function readPaths(lines: readonly Line[]): string[] {
  const paths = lines.flatMap(({ text, kind }) => {
    if (kind === 'fence') return [];
    const spans = spansIn(text);
    const words = (spans.length > 0 ? spans : text.split(/[\s,;|]+/))
      .filter((word) => word.length < LONGEST_PATH && /[\w*]/.test(word))
      .map((word) => word.replace(/^[("']|(:\d+(-\d+)?)?[)"'.:]*$/g, '').replaceAll('\\', '/'));
    const isPath = (word: string): boolean => /\/|\*\.|\.[a-z]\w*$|^[A-Z]\w+file$/.test(word) && word !== 'e.g';
    return words.filter((word) => /^[^\s]+$/.test(word) && (isPath(word) || words.length === 1));
  });
  return [...new Set(paths.map((path) => path.replace(/^\.\//, '')))];
}

/** One entry for each list item or paragraph. */
export function readEntries(lines: readonly Line[]): string[] {
  const entries: string[] = [];
  for (const [index, { kind, text, number }] of lines.entries()) {
    if (kind === 'fence' || text === '') continue;
    const continues = kind === 'text' && entries.length > 0 && lines[index - 1]?.number === number - 1;
    entries.push(continues ? `${entries.pop()} ${text}` : text);
  }
  return entries;
}

function commandsIn(text: string): string[] {
  const spans = spansIn(text).map((span) => span.replace(/^\$ /, ''));
  if (spans.length === 0) {
    const command = text.replace(/^(\$|run) /i, '');
    return RUNNER.test(command) ? [command.replace(/ (passes|succeeds|(must|should) pass|is green)\.?$/, '')] : [];
  }
  // A command that ought to fail cannot be judged by its exit code.
  const words = text.replace(SPAN, '');
  if (OUGHT_TO_FAIL.test(words) || (FINDS_NOTHING.test(words) && /\b(grep|rg) /.test(text))) return [];
  const isOffered = /^(run:? )?`[^`]+`\.?( (passes|succeeds|(must|should) pass)\.?| Expected:.*)?$/i.test(text);
  const looksRunnable = (span: string): boolean => /^[\w./-]+ |^[\w-]+$|\.sh$/.test(span);
  return spans.filter((span) => RUNNER.test(span) || (isOffered && looksRunnable(span)));
}

function commandsOfBlock(block: readonly string[]): string[] {
  if (block.some((line) => SCRIPT.test(line))) return [['set -e', ...block].join('\n')];
  const lines = block
    .join('\n')
    .replace(/ ?\\\n|(?<=&&|\|)\n/g, ' ')
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith('#'));
  // Where a prompt marks the commands, the other lines are their output.
  const prompted = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
  const commands: string[] = [];
  const setUp: string[] = [];
  for (const line of prompted.length > 0 ? prompted : lines) {
    const command = line.replace(/\s#\s[^'"]*$/, '').trim();
    if (SETS_UP.test(command)) setUp.push(command);
    else commands.push([...setUp, command].join(' && '));
  }
  return commands;
}

/** A step on the way, such as a test that is still to fail, says nothing of the finished phase. */
function isCriterion(text: string): boolean {
  return !/:$|^\*\*Step\b|Expected:\W*fail/i.test(text) && !spansIn(text).some((span) => ACTS.test(span));
}

function isCheck(command: string): boolean {
  return !ENDLESS.test(command) && !ACTS.test(command);
}

function spansIn(text: string): string[] {
  return Array.from(text.matchAll(SPAN), ([, span = '']) => span.trim());
}
