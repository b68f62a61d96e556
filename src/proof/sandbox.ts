import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { messageOf } from '../common/errors.ts';
import { listOf, oneLine } from '../common/text.ts';
import { scratchFolder } from '../process/scratch.ts';
import { IS_LINUX, systemFolders } from '../process/system.ts';
import { SYSTEM_SHELL } from '../process/tree.ts';
import { removeFolder, writeInto } from './folders.ts';
import { defaultLimits } from './limits.ts';
import type { Filling } from './sandbox/box.ts';
import { quote } from './sandbox/confine.ts';
import { explainFailure, findMissing, type SandboxProblem } from './sandbox/remedies.ts';
import { runInSandbox } from './sandbox/run.ts';

export type { SandboxProblem };

let tested: Promise<Filling | SandboxProblem> | undefined;

/** Tests the sandbox once a process, with a file, a folder and a loopback listener of council's own. Null when proofs can run. */
export async function checkSandbox(): Promise<SandboxProblem | null> {
  const outcome = await testSandbox();
  return typeof outcome === 'string' ? null : outcome;
}

/** The best way to give a run its tree that passed the test. */
export function testSandbox(): Promise<Filling | SandboxProblem> {
  tested ??= findFilling();
  return tested;
}

async function findFilling(): Promise<Filling | SandboxProblem> {
  const missing = findMissing();
  if (missing) return missing;
  try {
    return await (IS_LINUX ? probe('overlay').catch(() => probe('copy')) : probe('copy'));
  } catch (error) {
    return explainFailure(oneLine(messageOf(error), 300));
  }
}

/** Rejects when the sandbox does not start, or when its tree cannot be worked in. */
async function probe(filling: Filling): Promise<Filling | SandboxProblem> {
  const [site, outside, word] = [scratchFolder('proof'), makeOutside(), randomUUID()];
  let isCalled = false;
  const listener = createServer((socket) => {
    isCalled = true;
    socket.destroy();
  });
  try {
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    for (const folder of outside) writeInto(folder, 'file', word);
    writeInto(site, 'layer/folder/file', '');
    const command = [
      ...outside.map((folder) => `cat ${quote(join(folder, 'file'))}; echo >${quote(join(folder, 'written'))}`),
      `(echo >/dev/tcp/127.0.0.1/${(listener.address() as AddressInfo).port})`,
      'test -w /proc/sys/kernel/core_pattern && echo "kernel=$?"',
      // Overlays on an older kernel cannot do this.
      'rm -r folder && mkdir folder && test ! -e folder/file',
    ].join('\n');
    const { output, code } = await runInSandbox(
      { site, filling, readable: systemFolders(), hidden: [], variables: SYSTEM_SHELL.env, aliases: [] },
      {
        command,
        contents: [{ path: 'tree', layers: [join(site, 'layer')] }],
        limits: defaultLimits(),
        signal: new AbortController().signal,
      },
    );
    const reached = [
      output.includes(word) && 'read a hidden file',
      (outside.some((folder) => existsSync(join(folder, 'written'))) || !existsSync(join(site, 'layer/folder/file'))) &&
        'wrote outside its tree',
      output.includes('kernel=0') && "could write the kernel's settings",
      isCalled && 'reached a listener',
    ].filter((what) => typeof what === 'string');
    if (reached.length > 0) {
      const remedy = IS_LINUX ? 'Check that `bwrap` on PATH is bubblewrap itself.' : "Report it as council's fault.";
      return { reason: `The sandbox does not confine: from inside it, a test ${listOf(reached)}.`, remedy };
    }
    if (code !== 0) throw new Error(`its test could not write in its own tree (${output.trim().split('\n').at(-1)})`);
    return filling;
  } finally {
    listener.close();
    await Promise.all([site, ...outside].map(removeFolder));
  }
}

/** A run has a /tmp of its own, so a folder there alone would not show that others are hidden. */
function makeOutside(): string[] {
  const folder = scratchFolder('outside');
  try {
    return [folder, mkdtempSync('/var/tmp/council-')];
  } catch {
    return [folder];
  }
}
