import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { runCommand } from '../../trial/command.ts';
import { council } from '../support/cli.ts';
import { createRepo, filesIn, tempFolder } from '../support/repo.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';

const program = fileURLToPath(new URL('../../scripts/trial.mjs', import.meta.url));
const lines = (name) => Array.from({ length: 30 }, (_, index) => `export const ${name}${index} = ${index};\n`).join('');

/** One lasting commit, one regression, and two that are neither: a fix that came late, and a commit that is too young. */
function history() {
  const repo = createRepo(null);
  const commit = (date, message, files) => {
    repo.write(files).git('add', '-A');
    const env = { ...process.env, GIT_COMMITTER_DATE: `${date}T12:00:00Z` };
    execFileSync('git', ['commit', '-q', '-m', message], { cwd: repo.root, env });
    return repo.git('rev-parse', 'HEAD');
  };
  commit('2023-01-01', 'Start', { 'README.md': '# Shop\n' });
  const lasting = commit('2023-01-02', 'Add sizes', { 'sizes.js': lines('size') });
  commit('2023-01-03', 'Add rates', { 'rates.js': lines('rate') });
  commit('2023-09-01', 'Fix a rate', { 'rates.js': lines('rate').replace('= 3;', '= 4;') });
  const faulty = commit('2024-02-01', 'Add prices', { 'prices.js': `${lines('price')}export const first = 1;\n` });
  const fix = commit('2024-02-09', 'Fix the lost item', { 'prices.js': `${lines('price')}export const first = 0;\n` });
  commit('2024-03-01', 'Add taxes', { 'taxes.js': lines('tax') });
  return { repo, lasting, faulty, fix };
}

test('a trial finds cases, reviews them blind, judges, and goes on after a failure', async () => {
  const { repo, lasting, faulty, fix } = history();
  const before = filesIn(repo.root);
  const cwd = tempFolder();

  expect((await council([repo.root, '--list', 'cases.yaml'], { cwd, program })).exitCode).toBe(0);
  const { cases } = parse(readFileSync(join(cwd, 'cases.yaml'), 'utf8'));
  expect(cases.map((one) => [one.commit, one.fixed_by])).toEqual([
    [faulty, fix],
    [lasting, undefined],
  ]);
  const skipped = { ...cases[1], skip: 'a typo' };
  writeFileSync(join(cwd, 'cases.yaml'), stringify({ cases: [...cases, skipped] }));

  // The lasting commit lacks this line, so its review is inconclusive.
  const finding = {
    severity: 'high',
    dimension: 'correctness',
    title: 'Skips an item',
    detail: 'It starts at 1.',
    path: 'prices.js',
    line: 31,
    quote: 'export const first = 1;',
  };
  const seats = scriptedSeats(
    {
      one: { default: { ...opinion([finding]), $dump: true } },
      chair: {},
      lone: { alone: { findings: [], verdict: 'approve', $dump: true } },
      judge: { judge: { summary: 'The first item is lost.', matches: [7] } },
    },
    { members: ['one'] },
  );
  const [alone, judge] = ['lone', 'judge'].map((seat) => ({ seat, model: null }));
  const flags = { cases: join(cwd, 'cases.yaml'), config: seats.file, alone, judge, prove: false, jobs: 2 };
  const [out, err] = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockReturnValue(true));
  await expect(runCommand([], flags)).rejects.toThrow('No seat was asked');
  expect(err.mock.lastCall[0]).toContain('about 5 to 9 turns');
  expect(seats.calls('one')).toEqual([]);

  expect(await runCommand([], { ...flags, yes: true })).toBe(3);
  expect(out.mock.lastCall[0]).toMatch(/Not finished.*\n.*Seat judge gave no answer/);
  const reviews = () => ['one', 'chair', 'lone'].flatMap((name) => seats.calls(name));
  const asked = reviews().length;

  seats.rescript('judge', { judge: { summary: 'The first item is lost.', matches: [1] } });
  expect(await runCommand([], { ...flags, yes: true })).toBe(0);
  expect(reviews()).toHaveLength(asked);
  const report = out.mock.lastCall[0].replace(/ +/g, ' ');
  expect(report).toContain('| Regressions stopped | 1 of 1 | 0 of 1 |');
  expect(report).toContain('| Defects named (model-judged) | 1 of 1 | 0 of 1 |');
  expect(report).toContain('| lasting | stopped, inconclusive | passed |');
  expect(report).toContain(`| Turns | ${asked - 2} | 2 |`);
  expect(report).toContain('1 × a typo');

  const seen = JSON.stringify(reviews().map(({ prompt, cwd, seen }) => [prompt, cwd, seen]));
  expect(seen).toContain('Add prices');
  for (const future of ['first = 0', 'lost item', 'taxes', '2024-02', faulty.slice(0, 7), fix.slice(0, 7), repo.root])
    expect(seen).not.toContain(future);
  expect(seats.calls('judge').at(-1).prompt).toMatch(/Fix the lost item.*first = 0.*Skips an item/s);
  expect(filesIn(repo.root)).toEqual(before);
}, 60_000);
