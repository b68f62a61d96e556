import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { tempFolder, writeFiles } from './repo.ts';

export const bareNode = () => execa(process.execPath, ['-e', '0']);

/** The median milliseconds of each task. They take turns, so that a change in the machine's load hits all alike. */
export async function timeInTurn(tasks, rounds = 7) {
  const times = Object.fromEntries(Object.keys(tasks).map((name) => [name, []]));
  for (let round = 0; round < rounds; round += 1) {
    for (const [name, task] of Object.entries(tasks)) {
      const start = performance.now();
      await task(round);
      times[name].push(performance.now() - start);
    }
  }
  return Object.fromEntries(
    Object.entries(times).map(([name, all]) => [name, all.sort((a, b) => a - b)[all.length >> 1]]),
  );
}

/** A row that gives a time as a multiple of its baseline's. */
export function ratioRow(what, ms, [baseline, baselineMs], most) {
  const ratio = ms / baselineMs;
  return {
    what,
    value: `${ratio.toFixed(ratio < 1 ? 2 : 1)} × (${ms.toFixed(0)} ms)`,
    baseline: `${baseline}, ${baselineMs.toFixed(0)} ms`,
    ...(most && { target: `${most} ×`, met: ratio <= most }),
  };
}

/** About `bytes` of real source that nobody here wrote or tuned to, as `{ path: text }`: the installed libraries' own. */
export function realSource(bytes) {
  const modules = fileURLToPath(new URL('../../node_modules', import.meta.url));
  const files = {};
  let total = 0;
  for (const folder of ['execa/lib', 'yaml/dist', 'undici/lib', 'zod/src/v4/core']) {
    for (const name of readdirSync(join(modules, folder), { recursive: true, encoding: 'utf8' }).sort()) {
      if (!/(?<!\.d)\.[jt]s$/.test(name)) continue;
      const text = readFileSync(join(modules, folder, name), 'utf8');
      if (total + text.length > bytes) continue;
      files[`src/${folder.split('/')[0]}/${name}`] = text;
      total += text.length;
    }
  }
  return files;
}

/** A finding on the longest early line of a file, whose quote holds. */
export function findingIn(path, text, more = {}) {
  const lines = text.split('\n').slice(0, 30);
  const quote = lines.toSorted((a, b) => b.length - a.length)[0];
  const detail =
    'A caller can pass a value here that nothing validates, and the failure then surfaces far from its cause. '.repeat(
      2,
    );
  return {
    path,
    line: lines.indexOf(quote) + 1,
    quote,
    title: `Unchecked input in ${path}`,
    detail,
    dimension: 'correctness',
    severity: 'medium',
    ...more,
  };
}

/**
 * A configuration whose seats a, b and c answer at once, so that all of the time is council's own. `answers` maps a stage
 * to its answer, with `default` for the rest; at the stages in `writing` a seat also adds a line to built.js.
 */
export function instantSeats(answers, config = {}, writing = []) {
  const folder = tempFolder();
  for (const [stage, answer] of Object.entries(answers)) writeFiles(folder, { [stage]: JSON.stringify(answer) });
  const write = `case ' ${writing.join(' ')} ' in *" $COUNCIL_STAGE "*) echo "built($$);" >> built.js;; esac`;
  const answer = `cat "${folder}/$COUNCIL_STAGE" 2>/dev/null || cat "${folder}/default"`;
  const seat = { type: 'command', command: ['sh', '-c', `cat >/dev/null; ${write}; ${answer}`] };
  const settings = { members: ['a', 'b'], chairman: 'c', seats: { a: seat, b: seat, c: seat }, ...config };
  writeFiles(folder, { 'config.yaml': JSON.stringify(settings) });
  return ['--config', join(folder, 'config.yaml')];
}
