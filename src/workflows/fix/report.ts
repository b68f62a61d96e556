import { EXIT } from '../../common/errors.ts';
import { listOf, plain } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import { outcomeOf } from '../../engine/queries.ts';
import type { RunState } from '../../engine/state.ts';
import { readRun } from '../../engine/store/store.ts';
import { counts, toBuild } from '../../findings/finding.ts';
import type { RecordSite } from '../../record/journal.ts';
import { isReview } from '../../record/runs.ts';
import { exitCodeOf } from '../../report/exit-code.ts';
import { disarm, linesText } from '../../report/inert.ts';
import type { Look } from '../../report/paint.ts';
import { painter } from '../../report/paint.ts';
import { renderReport } from '../../report/render.ts';
import type { FindingResult } from '../../report/result/findings.ts';
import { findingResults } from '../../report/result/findings.ts';
import { resultOf } from '../../report/result/result.ts';
import type { RunReport } from '../workflow.ts';
import { fixWorktree, PART_UNREVIEWED, patchOf } from './patch.ts';
import { fixPosition, readReview, termsOf } from './stored.ts';

/** The council's report on the builder's work, and the patch while it waits. */
export async function reportFix(id: string, site: RecordSite): Promise<RunReport> {
  const { folders } = site;
  const fix = readRun(folders, id).state;
  const { parent: source, turns } = fix;
  const [review, { state, isOpen }] = await Promise.all([readReview(id, folders), fixPosition(id, folders)]);
  const worktree = isOpen && source !== null && fixWorktree(folders, source);
  const patch = worktree ? await patchOf(worktree, source, site) : null;
  const blocking = review ? blockersLeft(fix, review.state, folders) : [];
  const said = turns.at(-1)?.answer?.summary;
  const next: Record<string, string> = {
    waiting: patch?.taken.length
      ? `You have taken ${listOf(patch.taken)}.\n${PART_UNREVIEWED}\n\`council fix ${source} --apply\` applies the rest; --discard drops it.`
      : `Your files are unchanged. \`council fix ${source} --apply\` applies it; --discard drops it.`,
    partly_applied: `A part of the patch is applied, and the rest discarded. ${PART_UNREVIEWED}`,
    interrupted: `The fix was interrupted. \`council resume ${id}\` carries on.`,
    unchanged: 'The builder changed nothing.',
  };
  return {
    json: {
      run: id,
      source,
      state,
      still_blocking: blocking,
      commit: patch?.commit ?? null,
      patch: patch?.text ?? null,
      taken: patch?.taken ?? [],
      waiting: patch?.waiting ?? [],
      review: review && resultOf(review.state),
    },
    text: (look) =>
      [
        review ? renderReport('text', review, look) : '',
        linesText(said ? [`The builder says: ${said}`] : []),
        patch ? patchText(patch.text, look) : '',
        linesText([
          ...(blocking.length > 0
            ? [
                `With the patch, ${blocking.join(', ')} still ${blocking.length > 1 ? 'block' : 'blocks'}. To go on from this patch, apply it and run \`council fix\` again.`,
              ]
            : []),
          next[state] ?? `The fix is ${state}.`,
        ]),
      ]
        .filter((block) => block.trim() !== '')
        .join('\n'),
    review,
    exitCode: review ? exitCodeOf(review.state, blocking.length > 0) : EXIT.inconclusive,
  };
}

/** What blocks with the patch, except for what blocked before and was not the builder's to fix. */
function blockersLeft(fix: RunState, review: RunState, folders: Folders): string[] {
  const before =
    fix.parent !== null && isReview(folders, fix.parent) ? readRun(folders, fix.parent).state.findings : [];
  const targets = termsOf(fix)?.findings ?? toBuild(before);
  const others = before.filter((finding) => counts(finding) && !targets.includes(finding.id));
  const isOther = ({ id, fingerprint, history }: FindingResult): boolean =>
    others.some((other) => other.fingerprint === fingerprint || (history === 'open' && other.id === id));
  const blockers = outcomeOf(review) === 'fail' ? findingResults(review).filter(({ blocking }) => blocking) : [];
  return blockers.filter((finding) => !isOther(finding)).map(({ id }) => id);
}

function patchText(patch: string, look: Look): string {
  const paint = painter(look);
  const lines = disarm(plain(patch)).trimEnd().split('\n');
  return lines
    .map((line) => {
      const style = ({ '+': 'green', '-': 'red', '@': 'cyan' } as const)[line.charAt(0)];
      return `${style ? paint(line, style) : line}\n`;
    })
    .join('');
}
