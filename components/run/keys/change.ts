import type { Finding } from '../../../src/findings/finding.ts';
import { atFinding } from '../../change/place.ts';
import { pathOf } from '../../change/reading.ts';
import type { Binding } from '../../keys/binding.ts';
import type { RunKeyContext } from '../context.ts';
import { findingKey } from './findings.tsx';

/** The ways from the panes into the change. */
export const TO_CHANGE_KEYS: readonly Binding<RunKeyContext>[] = [
  {
    keys: ['c'],
    help: 'Read the change',
    group: 'Findings',
    hint: ['c', 'change'],
    urgent: true,
    refusal({ state: { subject, imported } }) {
      if (subject.files.length > 0) return null;
      return `This run has no files to read.${imported && subject.kind === 'change' ? ' Details says how to get them.' : ''}`;
    },
    run: (context) => showChange(context, context.view.detail ? context.selected() : null),
  },
  findingKey({
    keys: ['C'],
    help: 'Show it in the change',
    hint: ['C', 'its lines'],
    refusal: ({ state }, finding) =>
      pathOf(state.subject.files, finding) ? null : `${finding.id} has no place in the change.`,
    run: showChange,
  }),
];

export function showChange(context: RunKeyContext, finding: Finding | null): void {
  const path = finding && pathOf(context.state.subject.files, finding);
  context.change({ type: 'read', change: (place) => (finding && path ? atFinding(place, path, finding.id) : place) });
}
