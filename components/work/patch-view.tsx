import { Box } from 'ink';
import { type ReactNode, useMemo, useState } from 'react';
import { count } from '../../src/common/text.ts';
import { membersOf, outcomeOf } from '../../src/engine/queries.ts';
import { counts } from '../../src/findings/finding.ts';
import type { SubjectFile } from '../../src/subject/subject.ts';
import type { WaitingPatch } from '../../src/workflows/fix/waiting.ts';
import { useControls } from '../app/controls.ts';
import { useLayer } from '../app/layer.ts';
import { bindKeys, type Key } from '../keys/binding.ts';
import { SCRIPTED } from '../run/header.tsx';
import { Ends } from '../text/lines.tsx';
import { badge, outcomeTone } from '../text/marks.ts';
import { firstFit, gap, joined, type Row, span, widthOf } from '../text/row.ts';
import { PATCH_KEYS } from './patch-keys.tsx';
import { explanationOf } from './use-work.ts';
import { sizeRows } from './work-pane.tsx';
import { WorkView } from './work-view.tsx';

interface PatchViewProps {
  waiting: WaitingPatch;
  /** Keys that work here as on the screen behind. */
  keys: readonly Key[];
  /** Some or all of the patch was applied or discarded. */
  onSettled: () => Promise<void>;
  onClose: () => void;
}

/** A builder's patch with what its review left open, to take whole or by file. */
export function PatchView({ waiting, keys, onSettled, onClose }: PatchViewProps): ReactNode {
  const { patch, work, fix, review } = waiting;
  const controls = useControls();
  const [chosen, choose] = useState<readonly SubjectFile[]>([]);
  const findings = useMemo(() => {
    const paths = new Set(work.files.map(({ path }) => path));
    return review.findings.filter((finding) => counts(finding) && paths.has(finding.evidence.path ?? ''));
  }, [work, review]);
  const left = useMemo(() => {
    const paths = new Set(patch.waiting);
    return new Set(work.files.filter(({ path, oldPath }) => paths.has(path) || paths.has(oldPath ?? '')));
  }, [work, patch]);
  const markOf = (file: SubjectFile): Row => {
    if (!left.has(file)) return [span('taken ', 'good')];
    return chosen.includes(file) ? [span('[x] ', 'accent', 'bold')] : [span('[ ] ', 'muted')];
  };
  return (
    <WorkView
      work={{ ...work, explanation: explanationOf([fix]), isGrowing: false, problem: null }}
      findings={findings}
      members={membersOf(review).length}
      markOf={markOf}
      header={{ element: <PatchHeader waiting={waiting} left={left.size} />, height: 1 }}
      keys={({ file }) => [
        ...bindKeys(PATCH_KEYS, { controls, patch, file, left, chosen, choose, onSettled }),
        ...keys,
      ]}
      onClose={onClose}
    />
  );
}

function PatchHeader({ waiting: { work, review }, left }: { waiting: WaitingPatch; left: number }): ReactNode {
  const width = useLayer().size.width - 2;
  const outcome = review.status === 'finished' ? outcomeOf(review) : 'inconclusive';
  const verdict = [...(review.scripted ? [SCRIPTED, gap(1)] : []), badge(outcome.toUpperCase(), outcomeTone(outcome))];
  const fixed = review.findings.filter(({ status }) => status === 'fixed').length;
  const open = review.findings.filter(counts).length;
  const taken = work.files.length - left;
  const title = [badge('council', 'accent'), gap(1), span('patch', 'bold'), gap(2)];
  const size = taken > 0 ? [span(`${taken} of ${count(work.files.length, 'file')} taken`)] : sizeRows(work.files)[0];
  const start = [...title, ...(size ?? [])];
  const note = taken > 0 ? span('reviewed only as a whole', 'warn') : span(`${fixed} fixed, ${open} open`, 'muted');
  const right = firstFit([joined([[note], verdict], gap(1)), taken > 0 ? [note] : verdict], width - widthOf(start) - 1);
  return (
    <Box paddingX={1}>
      <Ends left={start} right={right} width={width} />
    </Box>
  );
}
