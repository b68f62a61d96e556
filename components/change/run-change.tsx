import type { ReactNode } from 'react';
import { membersOf } from '../../src/engine/queries.ts';
import { readFrozenText } from '../../src/subject/workspace/frozen-text.ts';
import type { RunKeyContext } from '../run/context.ts';
import { ChangeView, type ChangeViewProps } from './change-view.tsx';
import { keysInChange } from './run-keys.tsx';

/** A run's subject with its findings, in place of the run's panes. */
export function RunChange({ run, header }: { run: RunKeyContext; header: ChangeViewProps['header'] }): ReactNode {
  const { state, session, view } = run;
  return (
    <ChangeView
      files={state.subject.files}
      findings={state.findings}
      members={membersOf(state).length}
      selected={view.marked}
      header={header}
      state={[view.place, (change) => run.change({ type: 'place', change })]}
      keys={(context) => keysInChange(run, context)}
      readFile={(path) => readFrozenText(state.subject, session.context.folders, path)}
      onClose={() => run.change({ type: 'leave-change' })}
    />
  );
}
