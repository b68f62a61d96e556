import { oneLine } from '../../common/text.ts';
import type { Seat } from '../../seats/seat.ts';
import { guidelinesOf, guidelinesView } from '../../subject/guidelines/guideline.ts';
import { GUTTER_LEGEND, renderShard } from '../../subject/shards/render.ts';
import type { Subject } from '../../subject/subject.ts';
import { CONTEXT_FOLDER } from '../../subject/workspace/agent-files.ts';
import { hasPast } from '../../subject/workspace/past.ts';
import type { TurnContext } from '../review/kind.ts';
import { BYTES_PER_TOKEN } from '../review/shard-plan.ts';
import type { RunState } from '../state.ts';

const MOST_NAMED_FILES = 40;

/** What the `subject` and `citations` parts of a prompt need, for one seat and one shard. */
export function subjectView({ state, shard: index, seat, workspace }: TurnContext): object {
  const shard = state.shards[index] ?? { parts: [] };
  const { subject, rules } = state;
  const shown = new Set(shard.parts.map(({ path }) => path));
  const others = subject.files
    .filter(({ path }) => !shown.has(path))
    .map(({ path, skipped }) => oneLine(skipped ? `${path} (${skipped})` : path));
  const unnamed = others.length - MOST_NAMED_FILES;
  // The code around the hunks may fill a shard up to a third of the window.
  const room = (seat.contextTokens * BYTES_PER_TOKEN) / 3;
  return {
    ...kindView(state),
    description: oneLine(subject.description),
    part: state.shards.length > 1 && `${index + 1} of ${state.shards.length}`,
    readsFiles: seesFiles(subject, seat, workspace),
    guidelines: guidelinesView(guidelinesOf(rules.guidelines, subject, shard)),
    background: subject.background,
    notes: subject.notes,
    others: [...others.slice(0, MOST_NAMED_FILES), ...(unnamed > 0 ? [`and ${unnamed} more`] : [])].join(', '),
    legend: GUTTER_LEGEND,
    body: renderShard(subject, shard, seat.readsFiles ? undefined : (workspace ?? undefined), room),
  };
}

/** A patch that fits no checkout, and a question outside a repository, have an empty workspace. */
export function seesFiles(
  { snapshot, kind }: Subject,
  seat: Pick<Seat, 'readsFiles'>,
  workspace: object | null,
): boolean {
  return seat.readsFiles && workspace !== null && (snapshot !== null || kind === 'documents');
}

/** What every stage's prompt needs to know of the run. */
export function kindView({ subject, rules, request }: RunState): object {
  return {
    request,
    lang: rules.lang,
    isChange: subject.kind === 'change' || subject.kind === 'patch',
    isDocument: subject.kind === 'documents',
    hasFiles: subject.kind !== 'question',
    pastFolder: hasPast(subject) && CONTEXT_FOLDER,
  };
}
