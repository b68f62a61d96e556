import { EXIT } from '../../common/errors.ts';
import { plain } from '../../common/text.ts';
import type { Folders } from '../../config/folders.ts';
import type { Run } from '../../engine/run.ts';
import { readRun } from '../../engine/store/store.ts';
import { readAction } from '../../record/audit/audit.ts';
import type { RecordSite } from '../../record/journal.ts';
import { isReview, listRuns } from '../../record/runs.ts';
import { exitCodeOf } from '../../report/exit-code.ts';
import { disarm, linesText } from '../../report/inert.ts';
import type { Look } from '../../report/paint.ts';
import { painter } from '../../report/paint.ts';
import { renderReport } from '../../report/render.ts';
import { resultOf } from '../../report/result/result.ts';
import { isInner, pickRun, reviewOfRun } from '../stored-runs.ts';
import type { Standing } from '../workflow.ts';
import { fixWorktree, patchOf } from './patch.ts';

/** The run whose findings are meant. While a patch waits, its fix and that fix's review stand for the run that it is for. */
export async function findSource(folders: Folders, idOrPrefix: string | null): Promise<Run> {
  // A phase run or a pair has a builder of its own.
  const run = pickRun(folders, idOrPrefix, ({ id }) => isReview(folders, id));
  if (run.parent !== null && fixWorktree(folders, run.parent)) return readRun(folders, run.parent);
  if (run.kind !== 'fix' || run.parent === null) return readRun(folders, await reviewOfRun(folders, run));
  const { decision } = readRun(folders, run.id).state;
  const applied = await readAction(folders, 'fix');
  const isApplied = applied.some(({ commit }) => commit === decision?.facts.commit);
  return readRun(folders, (isApplied && (await reviewOfFix(run.id, folders))) || run.parent);
}

export async function reviewOfFix(id: string, folders: Folders): Promise<string | null> {
  const { parent, decision } = readRun(folders, id).state;
  if (typeof decision?.facts.review === 'string') return decision.facts.review;
  const later = listRuns(folders, (run) => run.id > id && run.parent === parent).at(-1);
  return later && isInner(later) ? later.id : null;
}

/** The council's report on the builder's work, and the patch while it waits. */
export async function describeFix(id: string, site: RecordSite): Promise<Standing> {
  const { folders } = site;
  const { parent: source, turns } = readRun(folders, id).state;
  const reviewId = await reviewOfFix(id, folders);
  const review = reviewId === null ? null : readRun(folders, reviewId);
  const worktree = source === null ? null : fixWorktree(folders, source);
  const patch = worktree && (await patchOf(worktree, source ?? id, site));
  const said = turns.at(-1)?.answer?.summary;
  return {
    json: {
      run: id,
      source,
      commit: patch?.commit ?? null,
      patch: patch?.text ?? null,
      review: review && resultOf(review.state),
    },
    text: (look) =>
      [
        review
          ? renderReport('text', review, look)
          : linesText([`The fix has had no review. \`council resume ${id}\` carries on.`]),
        linesText(said ? ['', `The builder says: ${said}`] : []),
        patch ? `\n${patchText(patch.text, look)}` : '',
      ].join(''),
    exitCode: review ? exitCodeOf(review.state, false) : EXIT.inconclusive,
  };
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
