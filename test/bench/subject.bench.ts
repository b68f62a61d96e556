import { readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { BUILT_COMMAND } from '../support/cli.ts';
import { createRepo, tempFolder, writeFiles } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';

const MEGABYTE = 2 ** 20;

export async function measure() {
  return [...(await largeRepository()), ...(await largeChanges()), ...(await hugeFile())];
}

async function largeRepository() {
  const files = Array.from({ length: 20_000 }, (_, index) => [`pkg${index % 400}/file${index}.js`, source(index, 600)]);
  const repo = createRepo(null);
  repo.git('config', 'gc.auto', '0');
  repo.commit(Object.fromEntries(files)).git('gc', '-q');
  const edit = (round) => review(repo.write({ 'pkg0/file0.js': source(-round, 600) }));
  const first = await edit(1);
  const later = [await edit(2), await edit(3), await edit(4)].map(({ toSeat }) => toSeat).sort((a, b) => a - b)[1];
  return [
    {
      what: 'Small change in 20,000 files, until a seat starts (median of 3 later runs)',
      value: `${later} ms`,
      baseline: `${first.toSeat} ms on the first run`,
      target: '1,000 ms',
      met: later <= 1000,
    },
  ];
}

async function largeChanges() {
  const rows = [];
  const tiny = await review(createRepo().write({ 'a.js': source(0, 100) }));
  for (const megabytes of [0.3, 1.9, 20]) {
    const files = Array.from({ length: megabytes * 50 }, (_, index) => [
      `src/file${index}.js`,
      source(index, MEGABYTE / 50),
    ]);
    const run = await review(createRepo().write(Object.fromEntries(files)), ['--dry-run', '--max-bytes', '25MB']);
    rows.push({
      what: `Dry run of a ${megabytes} MB change`,
      value: cost(run),
      baseline: `${cost(tiny)} to review two lines`,
    });
  }
  return rows;
}

async function hugeFile() {
  const repo = createRepo().write({ 'a.js': source(0, 100) });
  const without = await review(repo);
  const rows = [];
  for (const [kind, start, exitCode] of [
    ['binary, named', '', 0],
    ['text, refused', source(1, 10_000), 2],
  ]) {
    truncateSync(join(repo.write({ huge: start }).root, 'huge'), 1024 * MEGABYTE);
    const run = await review(repo, [], exitCode);
    rows.push({
      what: `1 GB untracked file (sparse): ${kind}`,
      value: cost(run),
      baseline: `${cost(without)} without it`,
      target: 'twice the baseline',
      met: run.total <= 2 * without.total && run.memory <= 2 * without.memory,
    });
  }
  return rows;
}

/** Runs the built command with one seat, which notes when it was first started. */
async function review(repo, flags = [], exitCode = 0) {
  const folder = tempFolder();
  const at = (name) => join(folder, name);
  writeFiles(folder, {
    started: '',
    'seat.cjs': `const fs = require('node:fs');
      fs.appendFileSync(__dirname + '/started', Date.now() + '\\n');
      fs.readFileSync(0);
      console.log(${JSON.stringify(JSON.stringify(opinion()))});`,
    'memory.cjs': `process.on('exit', () => require('node:fs').writeFileSync(__dirname + '/memory', String(process.resourceUsage().maxRSS)));`,
    'config.yaml': JSON.stringify({
      members: ['one'],
      chairman: 'one',
      seats: { one: { type: 'command', command: [process.execPath, at('seat.cjs')] } },
    }),
  });
  const args = [
    '-r',
    at('memory.cjs'),
    BUILT_COMMAND,
    '--mode',
    'ci',
    '--fresh',
    '--config',
    at('config.yaml'),
    ...flags,
  ];
  const began = Date.now();
  const result = await execa(process.execPath, args, { cwd: repo.root, stdin: 'ignore', reject: false });
  const total = Date.now() - began;
  if (result.exitCode !== exitCode) throw new Error(`council exited with ${result.exitCode}: ${result.stderr}`);
  const [started, memory] = ['started', 'memory'].map((name) => Number.parseInt(readFileSync(at(name), 'utf8'), 10));
  return { total, toSeat: started - began, memory };
}

function cost({ total, memory }) {
  return `${total} ms, ${Math.round(memory / 1024)} MB`;
}

function source(seed, bytes) {
  let text = '';
  for (let line = 0; text.length < bytes; line++)
    text += `export const value${line} = compute(input[${line}], options, ${seed});\n`;
  return text;
}
