import * as z from 'zod';
import { isAtLeast } from '../../common/severity.ts';
import { count, oneLine } from '../../common/text.ts';
import type { Answer } from '../../engine/answers/answer.ts';
import { type AnswerForm, answerForm } from '../../engine/answers/form.ts';
import type { TurnContext } from '../../engine/review/kind.ts';
import { type Checker, createChecker } from '../../findings/evidence/checker.ts';
import { counts, type Finding, isOutdated, isVerified } from '../../findings/finding.ts';
import { isCheckNote } from './check-notes.ts';
import { describeSearch, rerunSearches, SEARCH, type Search } from './searches.ts';

/** What code found out about an answer. No seat can write it: reading an answer drops keys that the form lacks. */
interface Examination {
  /** The searches that held. */
  cleared: Search[];
  /** Why the answer does not show that the reviewer really looked. */
  shortfall: string[];
  /** Grave entries that will not count as they stand. */
  slips: string[];
}

export interface PeerAnswer extends Answer {
  searches: Search[];
  examination?: Examination;
}

export const PEER_FORM: AnswerForm<PeerAnswer> = answerForm(['findings', 'responses'], { searches: z.array(SEARCH) });

export const CONCERNS_WANTED = 2;

/** Reruns the searches, counts the concerns that hold, and drops entries that are no findings. */
export function examineAnswer(answer: PeerAnswer, { state, workspace }: TurnContext): PeerAnswer {
  const checker = createChecker(state.subject, workspace ?? { read: () => null, paths: () => [] });
  const findings = answer.findings.filter((claim) => !isCheckNote(claim));
  const checked = findings.map((claim) => ({ claim, evidence: checker.check(claim) }));
  const { upheld, unplaced } = sortUpheld(answer, state.findings, checker);
  const raised = checked.filter(({ evidence }) => evidence.state === 'holds').map(({ claim }) => claim);
  const concerns = new Set([...raised, ...upheld].map(({ title }) => title.trim().toLowerCase())).size;

  const searches = rerunSearches(answer.searches, state.subject, workspace);
  const held = searches.flatMap(({ problem, ...search }) => (problem === null ? [search] : []));
  const cleared = [...new Map(held.map((search) => [`${search.path}\n${search.pattern}`, search])).values()];
  const shortfall = searches.flatMap((search) =>
    search.problem === null ? [] : `the search for ${describeSearch(search)} does not hold: ${search.problem}`,
  );
  for (const { id } of unplaced)
    shortfall.push(`${id} is upheld with no quote of where it stands now that its line has changed`);
  if (concerns + cleared.length < CONCERNS_WANTED) {
    const given = `${count(concerns, 'concern')} and ${count(cleared.length, 'search', 'searches')} held`;
    shortfall.push(`${given}, and each concern short of ${CONCERNS_WANTED} needs a search in its place`);
  }
  const slips = checked
    .filter(({ claim, evidence }) => evidence.state === 'failed' && isAtLeast(claim.severity, 'high'))
    .map(({ claim, evidence }) => `correct or drop the citation of "${oneLine(claim.title, 60)}": ${evidence.problem}`);
  // "With no token the check passes" may be a real finding, so a grave one is not dropped unasked.
  for (const { title } of answer.findings.filter(
    (claim) => isCheckNote(claim) && isAtLeast(claim.severity, 'high') && claim.detail.trim(),
  ))
    slips.push(`"${oneLine(title, 60)}" reads as a check that passed: drop it, or state the defect and give a fix`);
  return { ...answer, findings, examination: { cleared, shortfall, slips } };
}

/** The last try stands whatever it lacks, so that no proven finding is lost. The verdict weighs its shortfall. */
export function whatToAskAgain({ examination }: PeerAnswer, _turn: TurnContext, isLastTry: boolean): string | null {
  if (isLastTry || !examination) return null;
  return [...examination.shortfall, ...examination.slips].join('; ') || null;
}

/** The earlier findings that the peer agrees with, and the grave ones that would stop counting for want of a new quote. */
function sortUpheld(
  { responses }: Answer,
  findings: readonly Finding[],
  checker: Checker,
): Record<'upheld' | 'unplaced', Finding[]> {
  const agreed = findings.flatMap((finding) => {
    const reply = responses.find((response) => response.finding === finding.id && response.stance === 'agree');
    if (!reply || finding.floor || !counts(finding)) return [];
    const isPlaced =
      !isOutdated(finding) || isVerified(checker.check({ ...reply, path: reply.path || finding.evidence.path }));
    return { finding, isPlaced };
  });
  return {
    upheld: agreed.flatMap(({ finding, isPlaced }) => (isPlaced ? finding : [])),
    unplaced: agreed.flatMap(({ finding, isPlaced }) =>
      !isPlaced && isAtLeast(finding.severity, 'high') ? finding : [],
    ),
  };
}
