import { execaSync } from 'execa';
import { BUILT_COMMAND } from '../support/cli.ts';
import { createRepo } from '../support/repo.ts';
import { scriptedSeats } from '../support/seats.ts';

const ROUNDS = 11;
const FILES = 500;

/** An L0 check against bare Node, taken in turns so that both meet the same load. */
export async function measure() {
  const files = Array.from({ length: FILES }, (_, index) => [`src/m${index}.js`, `export const n = ${index};\n`]);
  const repo = createRepo(Object.fromEntries(files)).write({ 'src/m1.js': 'export const n = -1;\n' });
  repo.git('add', '-A');
  const seats = scriptedSeats({ first: {}, second: {} }, { rail: { primary: 'first', peer: 'second' } });

  const rows = [['--staged'], []].map((subject) => {
    const args = [BUILT_COMMAND, 'rail', 'check', ...subject, ...seats.args];
    const rounds = Array.from({ length: ROUNDS }, () => [time(['-e', ''], repo), time(args, repo)]);
    const [bare, check] = [0, 1].map((side) => rounds.map((round) => round[side]).sort((a, b) => a - b)[ROUNDS >> 1]);
    return {
      what: `\`${['rail check', ...subject].join(' ')}\` on an L0 change in ${FILES} files, median of ${ROUNDS}`,
      value: `${Math.round(check)} ms, ${(check / bare).toFixed(1)} times`,
      baseline: `${Math.round(bare)} ms for bare Node`,
      target: 'at most 10 times',
      met: check <= 10 * bare,
    };
  });
  const started = seats.calls('first').length + seats.calls('second').length;
  return [
    ...rows,
    { what: 'Seats started at L0', value: `${started}`, baseline: '2 configured', target: '0', met: started === 0 },
  ];
}

function time(args, { root }) {
  return execaSync(process.execPath, args, { cwd: root, stdin: 'ignore' }).durationMs;
}
