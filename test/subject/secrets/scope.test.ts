import { expect, onTestFinished, test } from 'vitest';
import { council } from '../../support/cli.ts';
import { testCouncils } from '../../support/council.ts';
import { connectMcp } from '../../support/mcp.ts';
import { createRepo } from '../../support/repo.ts';
import { opinion, scriptedSeats } from '../../support/seats.ts';
import { noise } from '../../support/secrets.ts';
import { numbered } from '../../support/subject.ts';

const [PRIVATE, UNTOUCHED] = [noise(20), noise(20)];
const OPINION = { ...opinion(), summary: `Saw ${PRIVATE} and ${UNTOUCHED}.` };

/** One value is in an untracked file, and one in a changed file but outside its diff. */
function repoWithSecrets() {
  const source = `password = "${UNTOUCHED}"\n${numbered(20, '#')}`;
  return createRepo({ 'a.py': source }).write({ 'a.py': `${source}run()\n`, '.env': `SMTP_PASS=${PRIVATE}\n` });
}

function changeOtherFile(repo) {
  repo.write({ '.env': null, 'b.py': 'run()\n' }).git('checkout', 'a.py');
}

test("in the room, a run masks its own subject's secrets and no earlier one's", async () => {
  const repo = repoWithSecrets();
  const { councils } = await testCouncils({ gemini: { default: OPINION } }, { repo, fresh: true });
  const recordOf = async (session) => {
    await session.settled();
    return JSON.stringify(session.run.state);
  };
  // The second run takes over the first one's workspace.
  for (const request of ['Review this change.', 'Review this change again.']) {
    const session = await councils.convene(request, 'code-review');
    expect(await recordOf(session)).toContain('Saw [MASKED] and [MASKED].');
    await session.send({ type: 'round', question: `What of ${PRIVATE}?`, finding: null });
    expect(await recordOf(session)).not.toMatch(new RegExp(`${PRIVATE}|${UNTOUCHED}`));
  }
  changeOtherFile(repo);
  expect(await recordOf(await councils.convene('Review this change.', 'code-review'))).toContain(OPINION.summary);
});

test("in an MCP server, a call masks its own subject's secrets and no earlier one's", async () => {
  const repo = repoWithSecrets();
  const seats = scriptedSeats({ one: { default: OPINION } });
  const { client, call } = await connectMcp(repo.root, seats.args);
  onTestFinished(() => client.close());
  const summaryOf = async () => {
    const { run } = await call('convene', { change: 'uncommitted' });
    return (await council(['show', run, '--format', 'json'], { cwd: repo.root })).stdout;
  };
  expect(await summaryOf()).toContain('Saw [MASKED] and [MASKED].');
  changeOtherFile(repo);
  expect(await summaryOf()).toContain(OPINION.summary);
});
