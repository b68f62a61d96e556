import * as z from 'zod';
import { isAtLeast } from '../common/severity.ts';
import { count, oneLine } from '../common/text.ts';
import type { Answer } from '../engine/answer.ts';
import { type AnswerForm, answerForm } from '../engine/answer-form.ts';
import type { Occasion } from '../engine/procedure.ts';
import { createChecker } from '../findings/evidence.ts';
import { counts, isOutdated } from '../findings/finding.ts';
import { isCheckNote } from './check-notes.ts';
import { describeSearch, rerunSearches, SEARCH, type Search } from './searches.ts';

/** What code found out about an answer. No seat can write it: reading an answer drops keys that the form lacks. */
interface Examination {
  /** The searches that held. */
  cleared: Search[];
  /** Why the answer does not show that the reviewer really looked. */
  shortfall: string[];
  /** Grave findings whose quote is not in the subject. */
  misquotes: string[];
}

export interface PeerAnswer extends Answer {
  searches: Search[];
  examination?: Examination;
}

export const PEER_FORM: AnswerForm<PeerAnswer> = answerForm({ searches: z.array(SEARCH) });

export const CONCERNS_WANTED = 2;

/** Reruns the searches, counts the concerns that hold, and drops entries that are no findings. */
export function examineAnswer(answer: PeerAnswer, { state, workspace }: Occasion): PeerAnswer {
  const checker = createChecker(state.subject, workspace ?? { read: () => null, paths: () => [] });
  const findings = answer.findings.filter((claim) => !isCheckNote(claim));
  const checked = findings.map((claim) => ({ claim, evidence: checker.check(claim) }));
  const upheld = state.findings.filter(
    (finding) =>
      counts(finding) &&
      !finding.floor &&
      !isOutdated(finding) &&
      answer.responses.some((response) => response.finding === finding.id && response.stance === 'agree'),
  );
  const raised = checked.filter(({ evidence }) => evidence.state === 'holds').map(({ claim }) => claim);
  const concerns = new Set([...raised, ...upheld].map(({ title }) => title.trim().toLowerCase())).size;

  const searches = rerunSearches(answer.searches, state.subject, workspace);
  const held = searches.flatMap(({ problem, ...search }) => (problem === null ? [search] : []));
  const cleared = [...new Map(held.map((search) => [`${search.path}\n${search.pattern}`, search])).values()];
  const shortfall = searches.flatMap((search) =>
    search.problem === null ? [] : `the search for ${describeSearch(search)} does not hold: ${search.problem}`,
  );
  if (concerns + cleared.length < CONCERNS_WANTED) {
    const given = `${count(concerns, 'concern')} and ${count(cleared.length, 'search', 'searches')} held`;
    shortfall.push(`${given}, and each concern short of ${CONCERNS_WANTED} needs a search in its place`);
  }
  const misquotes = checked
    .filter(({ claim, evidence }) => evidence.state === 'failed' && isAtLeast(claim.severity, 'high'))
    .map(({ claim, evidence }) => `correct or drop the citation of "${oneLine(claim.title, 60)}": ${evidence.problem}`);
  return { ...answer, findings, examination: { cleared, shortfall, misquotes } };
}

/** The last try stands whatever it lacks, so that no proven finding is lost. The verdict weighs its shortfall. */
export function whatToAskAgain({ examination }: PeerAnswer, _occasion: Occasion, isLastTry: boolean): string | null {
  if (isLastTry || !examination) return null;
  return [...examination.shortfall, ...examination.misquotes].join('; ') || null;
}
