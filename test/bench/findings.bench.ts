// Merging is scored on Code Review Bench (Zverianskii, Clyne, Garcia, Barez and Upadhyay, 2026; MIT), whose matches
// are model-judged. COUNCIL_BENCH_REVIEWS names a JSON Lines file with a pull request's `findings` on each line.
import { readFileSync } from 'node:fs';
import { createChecker } from '../../src/findings/evidence/checker.ts';
import { addClaims } from '../../src/findings/merge.ts';
import { claim, linesOf, padding, reviewOf } from '../support/findings.ts';

export async function measure() {
  const path = process.env.COUNCIL_BENCH_REVIEWS;
  return [...speedRows(), ...(path ? [qualityRow(path)] : [])];
}

function speedRows() {
  const [{ ms: small, cpu }, { ms: large }] = [1000, 10_000].map(timeReview);
  return [
    {
      what: 'check and merge 1,000 findings over 500 files, cold',
      value: `${small.toFixed(0)} ms`,
      baseline: `${cpu.toFixed(0)} ms of CPU on all threads`,
      target: '300 ms',
      met: small <= 300,
    },
    {
      what: 'check and merge 10,000 findings over 500 files',
      value: `${large.toFixed(0)} ms`,
      baseline: `${(small * 10).toFixed(0)} ms if linear`,
      target: '1.5 times linear',
      met: large <= small * 15,
    },
  ];
}

/** The time for two seats that raise the same issues, with line numbers that are off. */
function timeReview(total) {
  const paths = Array.from({ length: 500 }, (_, file) => `src/part${file}/index.ts`);
  const call = (index) => `handle${index}(request.body, options);`;
  const calls = Array.from({ length: 10 }, (_, index) => call(index));
  const tree = (lines) =>
    Object.fromEntries(paths.map((path) => [path, linesOf(padding('a', 100), lines, padding('b', 100))]));
  const review = reviewOf(tree([]), tree(calls));
  const claims = (wording) =>
    Array.from({ length: total / 2 }, (_, index) =>
      claim({
        path: paths[index % 500],
        line: 90,
        quote: call(Math.floor(index / 500)),
        title: `${wording} field${index} of record${index}`,
        detail: `A caller controls field${index}, which reaches the store unchanged and corrupts record${index}.`,
      }),
    );
  const opinions = { first: claims('Unvalidated'), second: claims('Nothing validates') };
  globalThis.gc();
  const [began, start] = [performance.now(), process.cpuUsage()];
  const findings = review.raise(opinions);
  const ms = performance.now() - began;
  const { user, system } = process.cpuUsage(start);
  if (findings.length !== total / 2 || findings.some(({ status }) => status !== 'standing')) {
    throw new Error(`Expected ${total / 2} standing findings, and got ${findings.length}.`);
  }
  return { ms, cpu: (user + system) / 1000 };
}

function qualityRow(path) {
  const reviews = readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).findings);
  const [merged, recipe] = [pairF1(reviews, mergeGroups), pairF1(reviews, tfIdfGroups)];
  return {
    what: 'merging real findings, pair F1',
    value: merged.toFixed(3),
    baseline: `${recipe.toFixed(3)} by plain TF-IDF`,
    target: 'at least the baseline',
    met: merged >= recipe,
  };
}

/** Pairs of findings by different reviewers. Two that match no known issue may still be one, so they are left out. */
function pairF1(reviews, group) {
  let [both, predicted, known] = [0, 0, 0];
  for (const findings of reviews) {
    const groupOf = new Map(group(findings).flatMap((members) => members.map((member) => [member, members])));
    for (const [index, a] of findings.entries()) {
      for (const b of findings.slice(index + 1)) {
        if (a.reviewer === b.reviewer || (!a.golden && !b.golden)) continue;
        const same = a.golden === b.golden;
        const together = groupOf.get(a) === groupOf.get(b);
        known += same;
        predicted += together;
        both += same && together;
      }
    }
  }
  return (2 * both) / (predicted + known);
}

function mergeGroups(findings) {
  const own = (seat) => findings.filter(({ reviewer }) => reviewer === seat);
  const raised = [...new Set(findings.map(({ reviewer }) => reviewer))].map((seat) => ({
    seat,
    round: 0,
    shard: 0,
    claims: own(seat).map(({ text }) => claim({ title: text })),
  }));
  const merged = addClaims([], raised, createChecker({ kind: 'question' }, null));
  return merged.map(({ sources }) => sources.map(({ seat, index }) => own(seat)[index]));
}

/** The baseline: cosine of smoothed TF-IDF, average link down to 0.24, one finding of a reviewer in each group. */
function tfIdfGroups(findings) {
  const texts = findings.map(
    ({ text }) =>
      text
        .replace(/([a-z\d])([A-Z])/g, '$1 $2')
        .toLowerCase()
        .match(/[a-z\d]+/g) ?? [],
  );
  const rarity = (word) => Math.log((1 + texts.length) / (1 + texts.filter((text) => text.includes(word)).length)) + 1;
  const vectors = texts.map((words) => {
    const vector = new Map();
    for (const word of words) vector.set(word, (vector.get(word) ?? 0) + rarity(word));
    const length = Math.hypot(...vector.values());
    return new Map([...vector].map(([word, weight]) => [word, weight / length]));
  });
  const likeness = vectors.map((a, x) =>
    vectors.map((b, y) =>
      findings[x].reviewer === findings[y].reviewer
        ? Number.NEGATIVE_INFINITY
        : [...a].reduce((sum, [word, weight]) => sum + weight * (b.get(word) ?? 0), 0),
    ),
  );
  const link = (a, b) => a.flatMap((x) => b.map((y) => likeness[x][y])).reduce((x, y) => x + y) / a.length / b.length;
  let groups = findings.map((_, index) => [index]);
  for (;;) {
    const pairs = groups.flatMap((a, index) => groups.slice(index + 1).map((b) => ({ a, b, strength: link(a, b) })));
    const [best] = pairs.filter(({ strength }) => strength >= 0.24).sort((x, y) => y.strength - x.strength);
    if (!best) return groups.map((members) => members.map((index) => findings[index]));
    groups = [...groups.filter((members) => members !== best.a && members !== best.b), [...best.a, ...best.b]];
  }
}
