// What a council writes to seats that remember their conversation, as the three vendor CLIs do.
import { execa } from 'execa';
import { findFolders } from '../../src/config/folders.ts';
import { openCouncils } from '../../src/workflows/council/councils.ts';
import { fakeSeatRegistry } from '../support/fake-seats.ts';
import { createRepo } from '../support/repo.ts';
import { opinion } from '../support/seats.ts';
import { findingIn, realSource } from '../support/timing.ts';

export async function measure() {
  const rows = [];
  for (const [size, bytes] of [
    ['100 KB', 90_000],
    ['300 KB', 270_000],
    ['1.9 MB', 1_750_000],
  ]) {
    const files = realSource(bytes);
    const repo = createRepo().branch('feature').commit(files);
    const diff = Buffer.byteLength((await execa('git', ['diff', 'main...'], { cwd: repo.root })).stdout);
    const { sent, stages } = await hold(repo, files);
    if (stages !== 3) throw new Error(`Expected three stages, and got ${stages}.`);
    rows.push({
      what: `bytes to the seats, ${size} diff, three stages, 6 findings`,
      value: `${(sent / diff).toFixed(2)} ×`,
      baseline: `the diff, ${Math.round(diff / 1000)} KB`,
      target: '2.5 ×',
      met: sent <= 2.5 * diff,
    });
  }
  return [...rows, await reReviewRow(), ...(await turnRows())];
}

async function reReviewRow() {
  const files = Object.fromEntries(Object.entries(realSource(400_000)).slice(0, 50));
  const repo = createRepo().branch('feature').commit(files);
  const first = await hold(repo, files);
  const [path, text] = Object.entries(files).sort(([, a], [, b]) => a.length - b.length)[25];
  const second = await hold(repo.write({ [path]: `${String(text)}touch();\n` }), {});
  const share = second.sent / first.sent;
  return {
    what: 'bytes to the seats after editing the median file of 50, 6 findings open',
    value: `${(100 * share).toFixed(1)}%`,
    baseline: `the first review, ${Math.round(first.sent / 1000)} KB`,
    target: '15%',
    met: share <= 0.15,
  };
}

/** Of 24 reviews with a real model, 4 had no finding, 13 were unanimous and 7 contested. */
async function turnRows() {
  const files = realSource(5000);
  const finding = findingIn(...Object.entries(files)[0]);
  const turnsOf = async (...raised) => {
    const [gemini, codex] = raised.map((findings) => ({ opinion: opinion(findings) }));
    const { calls } = await convene(createRepo().branch('feature').commit(files), { gemini, codex }, { ci: true });
    return calls;
  };
  const [clean, unanimous, contested] = [
    await turnsOf([], []),
    await turnsOf([finding], [finding]),
    await turnsOf([finding], []),
  ];
  const mean = (4 * clean.length + 13 * unanimous.length + 7 * contested.length) / 24;
  const steps = Math.max(stagesIn(clean), stagesIn(unanimous));
  return [
    {
      what: 'turns a review in `--mode ci`, on a real mix',
      value: mean.toFixed(1),
      baseline: `${contested.length} when contested`,
      target: '3.5',
      met: mean <= 3.5,
    },
    {
      what: 'model steps for a clean or unanimous review',
      value: String(steps),
      baseline: `${stagesIn(contested)} when contested`,
      target: '1',
      met: steps === 1,
    },
  ];
}

/** Each member raises three findings in `files`, wherever their shard shows them. */
async function hold(repo, files) {
  const findings = Object.entries(files)
    .slice(0, 6)
    .map(([path, text]) => findingIn(path, text));
  const member = (own) => ({
    opinion: ({ prompt }) => opinion(own.filter(({ path }) => prompt.includes(`=== ${path} `))),
  });
  const { calls } = await convene(repo, { gemini: member(findings.slice(0, 3)), codex: member(findings.slice(3)) });
  return { sent: calls.reduce((sum, { prompt }) => sum + Buffer.byteLength(prompt), 0), stages: stagesIn(calls) };
}

async function convene(repo, members, options = {}) {
  const seatRegistry = fakeSeatRegistry({ ...members, claude: {} });
  const councils = await openCouncils({ folders: await findFolders(repo.root), seatRegistry, ...options });
  const session = await councils.convene('', null);
  await session.settled();
  await councils.close();
  return seatRegistry;
}

function stagesIn(calls) {
  return new Set(calls.map(({ stage }) => stage)).size;
}
