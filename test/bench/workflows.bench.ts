// Each workflow through the built command, with seats that answer at once.
import { council } from '../support/cli.ts';
import { createRepo } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';
import { bareNode, findingIn, instantSeats, ratioRow, realSource, timeInTurn } from '../support/timing.ts';

const PLAN = '## Phase 1: Build\nFiles: `built.js`\n';
const BUILT = { summary: 'Done.', verdict: 'FINAL', status: 'implemented', files_touched: ['built.js'] };
const PASS = {
  summary: 'Sound.',
  verdict: 'PASS',
  searches: ['TODO: never', 'FIXME: never'].map((pattern) => ({
    claim: 'Nothing is left open',
    pattern,
    result: 'not_found',
  })),
  checks: ['Empty', 'One', 'Many'].map((check) => ({ check, evidence: 'Read it.', result: 'holds' })),
  recomputed: { what: 'lines', how: 'counted', value: '1', agrees: true },
};
const ROLES = {
  builder: 'a',
  rail: { primary: 'a', peer: 'b' },
  peer_review: { provider: 'b' },
  phase: { builder: 'a', reviewer: 'b' },
};

export async function measure() {
  const rows = [];
  for (const [size, bytes] of Object.entries({ '5 KB': 5000, '1.9 MB': 1_750_000 })) {
    const files = realSource(bytes);
    const answers = {
      default: PASS,
      opinion: opinion([findingIn(...Object.entries(files)[0])]),
      build: BUILT,
      implement: BUILT,
    };
    const seats = instantSeats(answers, ROLES, ['fix', 'build', 'implement']);
    const cwd = createRepo({ 'PLAN.md': PLAN }).branch('feature').commit(files).root;
    const run = async (...args) => {
      const { exitCode, stdout, stderr } = await council([...args, ...seats], { cwd });
      if (exitCode !== 0) throw new Error(`${args.join(' ')}: ${stdout}${stderr}`);
      return stdout;
    };
    const { run: reviewed } = JSON.parse(await run('--format', 'json'));
    const { node, ...times } = await timeInTurn(
      {
        node: bareNode,
        '`rail check`, both seats': () => run('rail', 'check', '--p0'),
        '`verify`': () => run('verify'),
        '`fix`, then `--discard`': () => run('fix', reviewed).then(() => run('fix', reviewed, '--discard')),
        '`phase run` of one phase, then `close`': () =>
          run('phase', 'run', '--plan', 'PLAN.md').then(() => run('phase', 'close', '--discard')),
        '`pair start` to a verdict': () => run('pair', 'start', 'Build it', '--impl', 'a', '--review', 'b'),
      },
      5,
    );
    rows.push(
      ...Object.entries(times).map(([what, ms]) => ratioRow(`${what}, ${size} on the branch`, ms, ['bare Node', node])),
    );
  }
  return rows;
}
