import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { execa } from 'execa';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findProgram } from '../../src/process/find-program.ts';
import { defaultLimits } from '../../src/proof/limits.ts';
import { runInSandbox } from '../../src/proof/sandbox/run.ts';
import { contentsFor } from '../../src/proof/trees/additions.ts';
import { prepareTrees } from '../../src/proof/trees/prepare.ts';
import { freezeRepo } from '../support/frozen.ts';
import { tempFolder, writeFiles } from '../support/repo.ts';
import { githubToken, noise, privateKey } from '../support/secrets.ts';
import { brokenSum, call, lacksSandbox, openProver } from './support.ts';

const MEGABYTE = 2 ** 20;

/** Runs commands on the change, with their output as it is, unmasked. */
async function openSandbox(repo, filling, limits = {}) {
  const { subject, folders, project } = await freezeRepo(repo);
  const order = { subject, folders, config: project.config, setup: null };
  const trees = await prepareTrees(order, subject.snapshot, tempFolder(), filling, call.signal);
  const run = async (command) => {
    const contents = await contentsFor(trees, trees.change, { files: [], command }, []);
    return runInSandbox(trees.sandbox, { ...call, command, contents, limits: { ...defaultLimits(), ...limits } });
  };
  return { run, folders };
}

async function listen(address) {
  const calls = [];
  const server = createServer((socket) => calls.push(socket.destroy()));
  await once(server.listen(address), 'listening');
  onTestFinished(() => server.close());
  return { calls, port: server.address().port };
}

/** A time to sleep that no other process has, and whether one is sleeping for it. */
function sleeper() {
  const seconds = `40.${Math.floor(Math.random() * 1e9)}`;
  const isRunning = () =>
    readdirSync('/proc').some((pid) => {
      try {
        return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${seconds}\0`;
      } catch {
        return false;
      }
    });
  return { command: `sleep ${seconds}`, isRunning };
}

describe.skipIf(lacksSandbox).each(['overlay', 'copy'])('with its tree made by %s, a script', (filling) => {
  test('reads, writes and reaches only what is its own', async () => {
    const [word, token, key, testKey] = [noise(20), githubToken(), privateKey(), privateKey()];
    const [home, elsewhere] = [process.env.HOME, tempFolder()];
    const repo = brokenSum({ 'deploy.js': `use('${token}')\n`, id_rsa: key, 'test/server.key': testKey });
    repo.write({
      '.env': word,
      '.git/note': word,
      'node_modules/left/index.js': 'lent\n',
      'node_modules/.npmrc': word,
    });
    writeFiles(elsewhere, { file: word });
    writeFiles(home, {
      notes: word,
      '.cargo/credentials.toml': word,
      '.cargo/registry/crate': 'crate\n',
      '.nvm/versions/node/v1/etc/npmrc': word,
      '.nvm/versions/node/v1/bin/tool': 'tool\n',
    });
    vi.stubEnv('PLAIN_SETTING', word);
    onTestFinished(() => vi.unstubAllEnvs());
    const { run, folders } = await openSandbox(repo, filling);
    writeFiles(folders.stateFolder, { note: word });
    const [outside, socket] = [
      await listen({ port: 0, host: '127.0.0.1' }),
      await listen(join(home, '.cargo/registry/s')),
    ];

    const places = [repo.root, home, folders.stateFolder, elsewhere];
    const { output } = await run(`
      grep -rhs '' ${places.join(' ')} . --exclude-dir=objects --exclude=index; cat ${repo.root}/.env ${repo.root}/.git/note
      env; cat /proc/[0-9]*/environ; git log -p
      for place in ${places.join(' ')} ${home}/.cargo/registry; do echo >$place/written; done
      echo changed | tee node_modules/left/index.js ${repo.root}/node_modules/left/index.js >${repo.root}/sum.sh
      test -w /proc/sys/kernel/core_pattern || test -w /etc || unshare -Ur true || echo "sealed $?"
      node -e "
        const net = require('node:net');
        net.connect(${outside.port}, '127.0.0.1').on('error', () => {});
        net.connect('${home}/.cargo/registry/s').on('error', () => {});
        const own = net.createServer((socket) => socket.end('own server')).listen(0, '127.0.0.1', () =>
          net.connect(own.address().port, '127.0.0.1').on('data', (data) => own.close(() => console.log('' + data))));"`);

    for (const hidden of [word, token, key.split('\n')[2]]) expect(output).not.toContain(hidden);
    for (const shown of ['lent\n', 'crate\n', 'tool\n', testKey, 'sealed 1', 'own server'])
      expect(output).toContain(shown);
    expect([...places, `${home}/.cargo/registry`].filter((place) => existsSync(join(place, 'written')))).toEqual([]);
    expect([repo.read('node_modules/left/index.js'), repo.read('sum.sh')]).toEqual([
      'lent\n',
      expect.stringContaining('add'),
    ]);
    expect([...outside.calls, ...socket.calls]).toEqual([]);
    expect((await run('cat node_modules/left/index.js sum.sh; echo >node_modules/.cache/x')).output).toMatch(
      /^lent\nadd/,
    );
  });

  test('cannot fill the disk, with many files in many places', async () => {
    const { run } = await openSandbox(brokenSum(), filling, { disk: 8 * MEGABYTE });
    const { output, limit } = await run(`
      for place in . /tmp /dev/shm $HOME $TMPDIR; do for n in 1 2; do head -c ${MEGABYTE} /dev/zero >$place/$n || exit; done; done
      sleep 20`);
    expect(limit ?? output).toMatch(/No space left|wrote more than 8 MB/);
  });
});

describe.skipIf(lacksSandbox)('a script', () => {
  test('is stopped at its limits, and leaves no process behind', async () => {
    const { run } = await openSandbox(brokenSum(), 'overlay', { memory: 60 * MEGABYTE, processes: 40, output: 10_000 });
    // None of the four is over the limit by itself.
    const hoard = `for n in 1 2 3 4; do head -c ${25 * MEGABYTE} /dev/zero | { tail | sleep 20; } & done; wait`;
    expect((await run(hoard)).limit).toBe('used more than 60 MB of memory');
    expect((await run('for n in {1..50}; do sleep 20 & done; wait')).limit).toContain('more than 40 processes');
    expect((await run('seq 100000; sleep 20')).limit).toContain('printed more than');
    const left = sleeper();
    expect((await run(`setsid ${left.command} >/dev/null 2>&1 & sleep 0.1`)).code).toBe(0);
    await expect.poll(left.isRunning).toBe(false);
  });

  test('ends on an abort, and its output is masked and plain', async () => {
    const { prover, prove } = await openProver(brokenSum());
    const token = githubToken();
    const { change } = await prove(
      `t=${token.slice(0, 9)}; t+=${token.slice(9)}; printf '\\e]0;title\\a\\e[31mPROOF {"expected":"","actual":"%s \\xe2\\x80\\xae"}\\e[0m\\n' $t; false`,
    );
    expect(change).toMatchObject({
      actual: '"[MASKED] \\u202e"',
      output: 'PROOF {"expected":"","actual":"[MASKED] "}',
    });

    const [abort, endless] = [new AbortController(), sleeper()];
    const proving = prover.prove({ files: [], command: endless.command }, { signal: abort.signal });
    await expect.poll(endless.isRunning, { timeout: 20_000 }).toBe(true);
    abort.abort();
    expect((await proving).state).toBe('not_run');
    await expect.poll(endless.isRunning, { timeout: 5000 }).toBe(false);
  });
});

describe('in a process of its own', () => {
  let program;
  beforeAll(async () => {
    program = join(tempFolder(), 'prove.mjs');
    const assets = JSON.stringify(new URL('../../src/assets.ts', import.meta.url));
    await build({
      entryPoints: [fileURLToPath(new URL('prove-once.ts', import.meta.url))],
      outfile: program,
      bundle: true,
      platform: 'node',
      format: 'esm',
      mainFields: ['module', 'main'],
      define: { 'import.meta.url': assets },
      banner: { js: `const require = process.getBuiltinModule('module').createRequire(${assets});` },
    });
  });
  const start = (env) => execa(process.execPath, [program], { cwd: brokenSum().root, env, reject: false });

  test.runIf(process.platform === 'linux')('nothing runs when the sandbox is missing or does not confine', async () => {
    const bin = tempFolder();
    for (const name of ['git', 'bash', 'which']) symlinkSync(findProgram(name), join(bin, name));
    const prove = async () => JSON.parse((await start({ PATH: bin, COMMAND: `echo >${bin}/ran` })).stdout);
    expect(await prove()).toMatchObject({
      state: 'not_run',
      cause: expect.stringMatching(/needs `bubblewrap`.*nstall/),
    });
    if (lacksSandbox) return;

    const replacing = (option, by) => `exec ${realpathSync(findProgram('bwrap'))} "\${@/#${option}/${by}}"`;
    for (const [script, reached] of [
      [replacing('--unshare-net', '--new-session'), 'a test reached a listener'],
      [replacing('--tmpfs', '--dir'), 'a test read a hidden file'],
      ['until [ "$1" = -- ]; do shift; done; shift; exec "$@"', 'The sandbox'],
    ]) {
      writeFiles(bin, { bwrap: `#!/bin/bash\n${script}\n` });
      chmodSync(join(bin, 'bwrap'), 0o755);
      expect(await prove()).toMatchObject({ state: 'not_run', cause: expect.stringContaining(reached) });
    }
    expect(existsSync(join(bin, 'ran'))).toBe(false);
  });

  test.skipIf(lacksSandbox)('neither a script nor its tree outlives a council that is killed', async () => {
    const [endless, temp] = [sleeper(), tempFolder()];
    const council = start({ TMPDIR: temp, COMMAND: `trap '' TERM; setsid ${endless.command} & wait` });
    await expect.poll(endless.isRunning, { timeout: 30_000 }).toBe(true);
    council.kill('SIGKILL');
    await expect.poll(() => [endless.isRunning(), readdirSync(temp)], { timeout: 10_000 }).toEqual([false, []]);
  });
});
