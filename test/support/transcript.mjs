// Stands between a seat and its CLI. With a command it runs that, and writes what both sides said to a transcript.
// Without one it plays the CLI's side again, and exits 70 when the seat says something else than it did then.
//   transcript.mjs FILE FOLDER [COMMAND] -- ARGUMENTS
import { spawn } from 'node:child_process';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [file, folder, command] = process.argv.slice(2, process.argv.indexOf('--'));
const args = process.argv.slice(process.argv.indexOf('--') + 1);
const FOLDER = '/reviewed';
const LONGEST_TEXT = 300;
/** Long, and read by no adapter. */
const BULK = ['origins', 'features', 'commands', 'agents', 'capabilities', 'availableCommands', 'modelUsage', 'skills'];
const OF_THIS_MACHINE = /^(uuid|session_id|written_at|timestamp|\w+AtMs|pid|installationId|serverName|userAgent)$/;

const linesOf = (input) => createInterface({ input });
const print = (stream, text) => new Promise((resolve) => stream.write(text, resolve));

/** What a message of the seat asks for, without the prompts and paths that change. */
function gistOf({ id, method, type, request, response, result }) {
  return { id, asks: method ?? request?.subtype ?? type, answer: response?.response?.behavior ?? result };
}

function shortened(key, value) {
  if (OF_THIS_MACHINE.test(key)) return undefined;
  if (BULK.includes(key)) return Array.isArray(value) ? [] : {};
  if (key === 'config')
    return Object.fromEntries(Object.entries(value).filter(([name]) => /^(model|mcp_s)/.test(name)));
  if (key === 'supportedReasoningEfforts') return value.map(({ reasoningEffort }) => ({ reasoningEffort }));
  if (typeof value !== 'string') return value;
  const neutral = value
    .replaceAll(folder, FOLDER)
    .replaceAll(process.env.HOME, '/home/user')
    .replace(/(file:\/\/)?\/(tmp|var|private|Users|root|work)\/[^\s"')]*/g, '/elsewhere');
  return neutral.slice(0, LONGEST_TEXT);
}

function record() {
  const note = (entry) => appendFileSync(file, `${JSON.stringify(entry, shortened)}\n`);
  writeFileSync(file, '');
  const cli = spawn(command, args);
  let stderr = '';
  cli.stderr.on('data', (text) => (stderr += text));
  cli.stdin.on('error', () => {});
  linesOf(process.stdin)
    .on('line', (line) => {
      note({ seat: gistOf(JSON.parse(line)) });
      cli.stdin.write(`${line}\n`);
    })
    .on('close', () => cli.stdin.end());
  linesOf(cli.stdout).on('line', (line) => {
    if (line.startsWith('{')) note({ cli: JSON.parse(line) });
    console.log(line);
  });
  cli.on('close', (exit) => {
    if (exit && !process.stdin.readableEnded) note({ exit, stderr });
    void leave(exit, stderr);
  });
}

async function replay() {
  const text = readFileSync(file, 'utf8').replaceAll(FOLDER, folder);
  const entries = text.trim().split('\n').map(JSON.parse);
  const expected = entries.flatMap(({ seat }) => (seat ? JSON.stringify(seat) : []));
  const input = linesOf(process.stdin)[Symbol.asyncIterator]();
  const heard = [];
  for (const { seat, cli, exit, stderr } of entries) {
    // What the seat asks at one time may come in any order.
    while (seat && !heard.includes(JSON.stringify(seat))) {
      const { value, done } = await input.next();
      if (done) return;
      const gist = JSON.stringify(gistOf(JSON.parse(value)));
      if (!expected.includes(gist))
        await leave(70, `${gist} is not in the transcript. Run \`npm run record:vendors\`.`);
      heard.push(gist);
    }
    if (seat) heard.splice(heard.indexOf(JSON.stringify(seat)), 1);
    if (cli) await print(process.stdout, `${JSON.stringify(cli)}\n`);
    if (exit) await leave(exit, stderr);
  }
}

async function leave(code, words) {
  await print(process.stderr, words);
  process.exit(code);
}

await (command ? record() : replay());
