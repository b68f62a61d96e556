// Random councils, whole and then degraded. What was raised, ruled and read is noted at the seats, apart from the product.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resultOf } from '../../../src/report/result/result.ts';
import { holdCouncil } from '../../support/council.ts';
import { createRepo } from '../../support/repo.ts';
import { opinion } from '../../support/seats.ts';

const MEMBERS = ['gemini', 'codex', 'agy'];
const GUARD = 'requireSession(request);';
/** Each file fills a shard. */
const moduleOf = (name) => `${name}(input, options);\n${`// ${'filler '.repeat(12)}\n`.repeat(30)}`;
const CLAIMS = [
  { title: 'Injection through input', path: 'a.js', quote: 'alpha(input, options);', shownBy: 'a.js' },
  { title: 'Options leak between tenants', path: 'b.js', quote: 'beta(input, options);', shownBy: 'b.js' },
  { title: 'Caller forgets to await', path: 'caller.js', quote: 'send(alpha(request.body));', shownBy: 'a.js' },
  { title: 'Buffer overflows', path: 'b.js', quote: 'copy(unbounded, bytes);', shownBy: 'b.js', invented: true },
];

const someOf = (values) => fc.subarray(values, { maxLength: 2 });
const scriptedCouncil = fc.record({
  raised: fc.array(
    fc.record({
      claim: fc.constantFrom(...CLAIMS, CLAIMS[2]),
      severity: fc.constantFrom('critical', 'critical', 'high', 'medium'),
      by: fc.subarray(MEMBERS, { minLength: 1 }),
    }),
    { maxLength: 2 },
  ),
  rebuttal: fc.constantFrom('agree', 'dispute', 'withdraw'),
  ruling: fc.constantFrom('agree', 'dispute', 'dispute', 'unsure', null),
  ci: fc.boolean(),
});
const degradation = fc.record({
  edit: fc.constantFrom('none', 'none', 'touch', 'drop', 'rebase'),
  lost: someOf(['synthesis', 'rebuttal', 'a.js', ...MEMBERS]),
  budget: fc.constantFrom(null, null, null, 700, 1100),
  /** Its first answer on each shard lacks the scores or is cut off, and its second lacks the findings. */
  sloppy: fc.constantFrom(null, null, ...MEMBERS),
  isCut: fc.boolean(),
});
const WHOLE = { edit: 'none', lost: [], budget: null, sloppy: null };

test('property: a degraded run never passes over a blocker that has no ruling, nor claims a file that no seat read', async () => {
  const repo = createRepo({ 'caller.js': `${GUARD}\n${CLAIMS[2].quote}\n` });
  const outcomes = new Set();
  let serial = 0;

  async function play(script, steps) {
    const request = `Review change ${++serial}.`;
    const seen = { open: new Set(), ruled: new Set(), read: new Set() };
    repo.write({ 'a.js': moduleOf('alpha'), 'b.js': moduleOf('beta'), 'c.js': 'gamma(input);\n' });
    for (const [index, step] of steps.entries()) {
      if (index > 0) edit(step.edit, seen.read);
      // Later runs are silent, so only what is carried can stop them.
      const seats = seatsOf({ ...script, raised: index === 0 ? script.raised : [] }, step, seen);
      const flags = { members: MEMBERS.map((seat) => ({ seat, model: null })), quorum: 2, max_tokens: step.budget };
      const options = {
        repo,
        request,
        flags,
        ci: script.ci,
        selection: { kind: 'uncommitted' },
        preset: 'code-review',
      };
      const { state, councils } = await holdCouncil(seats, options);
      await councils.close();
      const { outcome, coverage } = resultOf(state);
      outcomes.add(outcome);
      const unruled = [...seen.open].filter((title) => !seen.ruled.has(title));
      if (outcome === 'pass') expect(unruled, `blockers that run ${index} passed over`).toEqual([]);
      const unread = coverage.reviewed.filter((path) => !seen.read.has(path));
      expect(unread, `files that run ${index} claims`).toEqual([]);
      if (step === WHOLE && seen.open.size === 0) expect(outcome).toBe('pass');
    }
  }

  function edit(kind, read) {
    if (kind === 'touch') {
      repo.write({ 'b.js': `${repo.read('b.js')}touch();\n` });
      read.delete('b.js');
    }
    if (kind === 'drop' && repo.git('clean', '-f', 'c.js') !== '') read.clear();
    if (kind === 'rebase') {
      repo.write({ 'base.js': `moved(${++serial});\n` }).git('add', 'base.js');
      repo.git('commit', '-q', '-m', 'Move the base');
      read.clear();
    }
  }

  await fc.assert(
    fc.asyncProperty(scriptedCouncil, fc.tuple(degradation, degradation, degradation), async (script, steps) => {
      await play(script, [WHOLE]);
      await play(script, steps);
    }),
    { numRuns: 12, endOnFailure: true },
  );
  expect(outcomes).toEqual(new Set(['fail', 'inconclusive', 'pass']));
}, 120_000);

function seatsOf({ raised, rebuttal, ruling }, { lost, sloppy, isCut }, { open, ruled, read }) {
  const unlessLost =
    (seat, answer) =>
    ({ stage, prompt }) => {
      const isLost = lost.some((what) => what === seat || what === stage || prompt.includes(`=== ${what} `));
      return isLost ? { $fail: 'timeout' } : answer(prompt);
    };
  const respond = (prompt, stance) =>
    [...prompt.matchAll(/^(F\d+) \[\w+, \w+\] \S+ (.+)$/gm)].map(([, finding, title]) => ({
      title,
      reply: { finding, stance, reason: 'The session is checked.', path: 'caller.js', line: 1, quote: GUARD },
    }));
  const answerOf = (responses) => ({ summary: 'As read.', responses: responses.map(({ reply }) => reply) });

  const synthesis = (prompt) => {
    // An agreement cites nothing, since a citation would move the finding.
    const responses = ruling ? respond(prompt, ruling) : [];
    if (ruling === 'dispute') for (const { title } of responses) ruled.add(title);
    else for (const { reply } of responses) Object.assign(reply, { path: null, quote: null });
    return answerOf(responses);
  };
  const member = (seat) => ({
    traits: { contextTokens: 4000 },
    opinion: unlessLost(seat, (prompt) => {
      const shown = [...prompt.matchAll(/^=== (\S+\.js) /gm)].map(([, path]) => path);
      const own = raised.filter(({ claim, by }) => by.includes(seat) && shown.includes(claim.shownBy));
      const isSentBack = seat === sloppy && shown.length > 0;
      for (const path of shown) read.add(path);
      for (const { claim, severity } of own)
        if (severity !== 'medium' && !(isSentBack && claim.invented)) open.add(claim.title);
      const answer = opinion(
        own.map(({ claim, severity }) => ({ ...claim, line: 1, severity, dimension: 'security' })),
      );
      if (!isSentBack) return answer;
      return isCut ? JSON.stringify(answer).slice(0, -20) : { ...answer, scores: [] };
    }),
    rebuttal: unlessLost(seat, (prompt) => {
      const responses = rebuttal === 'agree' ? [] : respond(prompt, rebuttal);
      // A seat may take back a claim that it could not prove.
      if (rebuttal === 'withdraw') for (const { title } of responses) if (title === CLAIMS[3].title) ruled.add(title);
      return answerOf(responses);
    }),
    synthesis: unlessLost(seat, synthesis),
  });
  return {
    ...Object.fromEntries(MEMBERS.map((seat) => [seat, member(seat)])),
    claude: { synthesis: unlessLost('claude', synthesis) },
  };
}
