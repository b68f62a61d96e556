import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

export const BUILT_COMMAND = fileURLToPath(new URL('../../dist/council.js', import.meta.url));

/** Starts the built command. Await it for `exitCode`, `stdout` and `stderr`; a non-zero exit does not throw. */
export function council(args, { cwd, env = {}, input, program = BUILT_COMMAND } = {}) {
  const stdin = input === undefined ? { stdin: 'ignore' } : { input };
  return execa(process.execPath, [program, ...args], { cwd, env, reject: false, ...stdin });
}

/** Runs the built command with `--format json`, and adds the parsed output as `json`. */
export async function councilJson(args, options) {
  const result = await council([...args, '--format', 'json'], options);
  if (!result.stdout) throw new Error(`No result (exit ${result.exitCode}): ${result.stderr}`);
  return Object.assign(result, { json: JSON.parse(result.stdout) });
}
