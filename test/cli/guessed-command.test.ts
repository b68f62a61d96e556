import { expect, test } from 'vitest';
import { refuseGuessedCommand } from '../../src/cli/guessed-command.ts';
import { council } from '../support/cli.ts';
import { holdCouncil } from '../support/council.ts';
import { opinion, scriptedSeats } from '../support/seats.ts';

test('a guess at a command names the right one and convenes nothing, and a short request is no guess', async () => {
  const content = { default: opinion() };
  const { councils, repo, state } = await holdCouncil({ gemini: content, codex: content, claude: content });
  const meantBy = (request) => {
    try {
      return refuseGuessedCommand(request, councils.context.folders) ?? null;
    } catch (error) {
      return /`council (.*)`/.exec(error.message)[1];
    }
  };
  const { id } = state;
  const meant = {
    'accept F1': 'fix --finding F1',
    'dismiss f2 it is a test key': 'waive F2 --reason "…"',
    'explain F3': 'ask "…" --finding F3',
    F3: 'ask "…" --finding F3',
    'dismiss F2,F3': 'waive F2 --reason "…"',
    'mark F2 fixed': 'ask "…" --finding F2',
    'export sarif': 'show',
    'login claude': 'doctor',
    test: 'doctor',
    'test seats': 'doctor',
    'test the migration': null,
    'list presets': 'presets',
    last: 'show',
    'last run': 'show',
    'list runs': 'runs',
    apply: 'fix --apply',
    docter: 'doctor',
    [id]: `show ${id}`,
    [id.slice(0, 6)]: `show ${id.slice(0, 6)}`,
    [`shwo ${id}`]: `show ${id}`,
    [`triage ${id}`]: `open ${id}`,
    '': null,
    review: null,
    'review it': null,
    performance: null,
    'last commit': null,
    'last 3 commits': null,
    'accept the offer?': null,
    'F1 score or accuracy?': null,
    'list the risks': null,
  };
  expect(Object.fromEntries(Object.keys(meant).map((request) => [request, meantBy(request)]))).toEqual(meant);

  const seats = scriptedSeats({ a: {}, chair: {} });
  const { exitCode, stderr } = await council(['accept', 'F1', ...seats.args], { cwd: repo.root });
  expect([exitCode, seats.calls('a')]).toEqual([2, []]);
  expect(stderr).toMatch(/council fix --finding F1[^]*press `a`/);
});
