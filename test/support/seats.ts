import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tempFolder } from './repo.ts';

export const PLAYER = fileURLToPath(new URL('scripted-seat.mjs', import.meta.url));
const CODE_DIMENSIONS = ['security', 'performance', 'maintainability', 'correctness', 'style'];

/**
 * Scripted `command` seats and a configuration file that seats them; `chair` is the chairman and the others are members.
 * A script maps a stage (or `default`) to a step, or to a list with a step for each call, whose last one repeats.
 * A step is an answer, with any of $print, $stderr, $exit, $hang, $ignoreTerm, $delay, $write,
 * $replace (`{ path: [from, to] }`) and $dump, which adds the working folder to the call as `seen`.
 */
export function scriptedSeats(scripts, config = {}) {
  const folder = tempFolder();
  const scriptFile = (name) => join(folder, `${name}.json`);
  const rescript = (name, script) => writeFileSync(scriptFile(name), JSON.stringify(script));
  const names = Object.keys(scripts);
  for (const name of names) rescript(name, scripts[name]);

  const file = join(folder, 'config.yaml');
  const seats = names.map((name) => [name, { type: 'command', command: [process.execPath, PLAYER, scriptFile(name)] }]);
  const chairman = names.includes('chair') ? { chairman: 'chair' } : {};
  const members = names.filter((name) => name !== 'chair');
  writeFileSync(file, JSON.stringify({ members, ...chairman, seats: Object.fromEntries(seats), ...config }));

  /** What a seat was asked: `{ stage, prompt, cwd, env, pids }` for each call. */
  const calls = (name) => {
    const log = `${scriptFile(name)}.log`;
    return existsSync(log)
      ? readFileSync(log, 'utf8')
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
      : [];
  };
  return { file, args: ['--config', file], calls, rescript };
}

/** A code-review opinion. Dimensions that `scores` leaves out get 90. */
export function opinion(findings = [], scores = {}, dimensions = CODE_DIMENSIONS) {
  return {
    summary: 'I read the change.',
    findings,
    scores: dimensions.map((dimension) => ({ dimension, reason: 'As read.', score: scores[dimension] ?? 90 })),
  };
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    // A container without an init process keeps killed orphans as zombies.
    return !existsSync(`/proc/${pid}/stat`) || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
