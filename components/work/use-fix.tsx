import { type ReactElement, useEffect, useMemo, useState } from 'react';
import type { Session } from '../../src/engine/driver.ts';
import { fixWorktree } from '../../src/workflows/fix/patch.ts';
import { findPatch, sourceWithWork, type WaitingPatch } from '../../src/workflows/fix/waiting.ts';
import type { ChangeViewProps } from '../change/change-view.tsx';
import type { Key } from '../keys/binding.ts';
import { PatchView } from './patch-view.tsx';
import { type LiveWork, useWork } from './use-work.ts';
import { WorkView } from './work-view.tsx';

/** What a run's screen knows of a builder's work on its findings. */
export interface RunFix {
  /** In the builder's own run, its diff as it grows. */
  work: LiveWork;
  /** A builder has begun, and its work is neither applied nor discarded. */
  isBegun: boolean;
  /** Shows the patch that waits, or else the diff so far. False when there is neither. */
  show(): Promise<boolean>;
  /** The view that stands in place of the panes, if it is open. */
  viewOf(header: ChangeViewProps['header'], keys: readonly Key[]): ReactElement | null;
}

export function useFix({ run, context }: Session): RunFix {
  const { folders } = context;
  const { state } = run;
  const [shown, setShown] = useState<WaitingPatch | 'work' | null>(null);
  const isBuilding = state.kind === 'fix';
  const [source, setSource] = useState(() => sourceWithWork(state, folders));
  useEffect(() => {
    const find = (): void => setSource(sourceWithWork(run.state, folders));
    find();
    // A builder's worktree is there by its first turn.
    return run.subscribe(({ type }) => (type === 'turn-started' || type === 'ended') && find());
  }, [run, folders]);
  const worktree = useMemo(
    () => (isBuilding && source ? fixWorktree(folders, source) : null),
    [isBuilding, source, folders],
  );
  const work = useWork({ folders, worktree, runs: isBuilding ? [run] : [] }, true);
  const onClose = (): void => setShown(null);
  const onSettled = async (): Promise<void> => {
    setShown(await findPatch(run.state, context));
    setSource(sourceWithWork(run.state, folders));
  };
  return {
    work,
    isBegun: source !== null,
    async show() {
      const next = (await findPatch(run.state, context)) ?? (work.files.length > 0 ? 'work' : null);
      setShown(next);
      return next !== null;
    },
    viewOf(header, keys) {
      if (shown === 'work') return <WorkView work={work} header={header} keys={() => keys} onClose={onClose} />;
      return shown && <PatchView waiting={shown} keys={keys} onSettled={onSettled} onClose={onClose} />;
    },
  };
}
