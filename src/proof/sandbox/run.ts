import { release } from 'node:os';
import { join, relative } from 'node:path';
import { count } from '../../common/text.ts';
import { type Environment, launch } from '../../process/launch.ts';
import { IS_LINUX } from '../../process/system.ts';
import { SYSTEM_SHELL } from '../../process/tree.ts';
import { isWithin } from '../../subject/checkout/dependencies.ts';
import { formatSize } from '../../subject/limits.ts';
import type { Limits } from '../limits.ts';
import { boxIn, type Content, type Filling, fillBox, inNamespaces } from './box.ts';
import { type Access, confine, quote } from './confine.ts';
import { seal } from './seal.ts';
import { watchUsage } from './usage.ts';

/** What all runs of one piece of work have in common. */
export interface Sandbox {
  /** A folder of council's own, in which one run at a time takes place. */
  site: string;
  filling: Filling;
  readable: string[];
  hidden: string[];
  /** The whole environment, apart from HOME and TMPDIR. */
  variables: Environment;
  /** Hidden folders that installed files name, each with the folder of the box that stands in for it. */
  aliases: [hidden: string, standIn: string][];
}

export interface SandboxRun {
  command: string;
  contents: Content[];
  limits: Limits;
  signal: AbortSignal;
  /** A further folder that it may write, which stays. */
  kept?: string;
}

export interface Ending {
  /** Both streams, unmasked. */
  output: string;
  code: number | null;
  /** The limit that it reached, as what follows "it". */
  limit: string | null;
}

// Printed before the command starts, to tell a sandbox that failed from a script that did.
const STARTED = 'council: the sandbox has started\n';

/** Rejects when the sandbox did not start, or on an abort. */
export async function runInSandbox(sandbox: Sandbox, run: SandboxRun): Promise<Ending> {
  const { site, filling, readable, hidden } = sandbox;
  const writable = [boxIn(site), ...(run.kept ? [run.kept] : [])];
  const { mounts, readOnly, clear } = await fillBox(site, filling, run.contents, run.limits.disk);
  try {
    const access = { readable, hidden, writable, readOnly };
    const confined = await confine(innerCommand(sandbox, run, access), access);
    const onDisk = filling === 'copy' ? writable : writable.slice(1);
    const { output, ...ending } = await supervise(inNamespaces(mounts, confined), run, onDisk);
    run.signal.throwIfAborted();
    const start = output.indexOf(STARTED);
    if (start < 0) throw new Error(output.trim() || `it ${ending.limit ?? `exited with code ${ending.code}`}`);
    return { ...ending, output: output.slice(start + STARTED.length) };
  } finally {
    await clear();
  }
}

function innerCommand({ site, variables, aliases }: Sandbox, { command, limits }: SandboxRun, access: Access): string {
  const box = boxIn(site);
  const all = { ...variables, HOME: join(box, 'home'), TMPDIR: join(box, 'tmp') };
  const settings = Object.entries(all).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
  // Before Linux 5.14 the limit would count the user's other processes too.
  const countsOwn = IS_LINUX && release().localeCompare('5.14', 'en', { numeric: true }) >= 0;
  const script = [
    // Above the limits that council watches, so that it can say which was reached.
    `ulimit -c 0 -f ${Math.ceil(limits.disk / 1024) + 1024} 2>/dev/null`,
    ...(countsOwn ? [`ulimit -u ${limits.processes * 2} 2>/dev/null`] : []),
    `cd ${quote(join(box, 'tree'))} || exit`,
    `printf %s ${quote(STARTED)}`,
    `exec env -i ${quote(...settings)} "$BASH" --norc -c ${quote(command)}`,
  ];
  const start = ['bash', '--norc', '-c', script.join('\n')];
  if (!IS_LINUX) return `exec ${quote(...start)}`;
  // Until the seal, a hidden folder is an empty one that can be written.
  const links = aliases.map(([hidden, standIn]) => {
    const place = quote(isWithin(hidden, '/tmp') ? join(box, 'shared', relative('/tmp', hidden)) : hidden);
    return `{ mkdir -p ${place} && ln -s ${quote(standIn)}/* ${quote(standIn)}/.[!.]* ${place}; } 2>/dev/null`;
  });
  return [...links, `exec ${seal(start, box, access)}`].join('\n');
}

async function supervise(line: string, { limits, signal }: SandboxRun, onDisk: string[]): Promise<Ending> {
  signal.throwIfAborted();
  const usage = await watchUsage(limits, onDisk);
  // Node's pipes are sockets, which /dev/stdout cannot open. If memory runs out, the kernel is to end the run first.
  const script = IS_LINUX
    ? `echo 1000 2>/dev/null >/proc/self/oom_score_adj; set -o pipefail; ${line} </dev/null 2>&1 | cat`
    : `exec ${line} </dev/null 2>&1`;
  // The run's own PATH names folders of the tree, so it is set only inside.
  const child = launch({ command: ['bash', '--norc', '-c', script], cwd: '/', env: SYSTEM_SHELL.env });
  child.stdin.end();
  let limit: string | null = null;
  const stop = (): void => {
    usage.killAll();
    void child.stop();
  };
  const reach = (which: string): void => {
    limit ??= which;
    stop();
  };
  const chunks: Buffer[] = [];
  let size = 0;
  child.stdout.on('data', (chunk: Buffer) => {
    if (size > limits.output) return;
    size += chunk.length;
    chunks.push(chunk);
    if (size > limits.output) reach(`printed more than ${formatSize(limits.output)}`);
  });
  const late = `did not end within ${count(limits.seconds, 'second')}. To show a hang, it must time the call itself`;
  const timer = setTimeout(() => reach(late), limits.seconds * 1000);
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();
  if (child.pid !== null) usage.start(child.pid, reach);

  const { code, startError } = await child.exited;
  clearTimeout(timer);
  signal.removeEventListener('abort', stop);
  usage.end();
  if (startError) throw new Error(`bash could not start (${startError})`);
  return { output: Buffer.concat(chunks).toString(), code, limit };
}
