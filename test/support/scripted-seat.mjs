// A `command` seat that plays a script: node scripted-seat.mjs SCRIPT.json. See seats.ts for the steps.
import { spawn, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const scriptFile = process.argv[2];
const logFile = `${scriptFile}.log`;
const stage = process.env.COUNCIL_STAGE;
const prompt = await text(process.stdin);

const earlier = existsSync(logFile) ? readFileSync(logFile, 'utf8').split(`{"stage":"${stage}"`).length - 1 : 0;
const script = JSON.parse(readFileSync(scriptFile, 'utf8'));
const steps = [script[stage] ?? script.default ?? { summary: 'Nothing to add.' }].flat();
const step = steps[Math.min(earlier, steps.length - 1)];
const {
  $print,
  $stderr,
  $exit = 0,
  $hang,
  $ignoreTerm,
  $delay = 0,
  $write = {},
  $replace = {},
  $dump,
  ...answer
} = step;

if ($ignoreTerm) process.on('SIGTERM', () => {});
const pids = [process.pid];
if ($hang) pids.push(spawn('sleep', ['600'], { stdio: 'inherit' }).pid);
const seen = $dump && lookAround();
appendFileSync(logFile, `${JSON.stringify({ stage, prompt, cwd: process.cwd(), env: process.env, pids, seen })}\n`);

if ($delay) await sleep($delay);
for (const [path, content] of Object.entries($write)) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
for (const [path, [from, to]] of Object.entries($replace))
  writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
if ($stderr) process.stderr.write($stderr);
process.stdout.write($print ?? ($hang ? '' : JSON.stringify(answer)));
if ($hang) await sleep(600_000);
process.exitCode = $exit;

/** Every file of the working folder by its name, and what git says there. */
function lookAround() {
  const names = readdirSync('.', { recursive: true }).filter((name) => statSync(name).isFile());
  const diff = existsSync('.git') ? spawnSync('git', ['diff', 'HEAD'], { encoding: 'utf8' }).stdout : '';
  return { files: Object.fromEntries(names.map((name) => [name, readFileSync(name, 'utf8')])), diff };
}
