import type { ReactNode } from 'react';
import { previewSuggestion, type Suggestion } from '../../../src/engine/suggestion/suggestion.ts';
import type { Finding } from '../../../src/findings/finding.ts';
import { diffRows } from '../../change/rows.ts';
import { closeKey, DIALOG } from '../../dialogs/dialog.tsx';
import { ReaderDialog } from '../../dialogs/reader-dialog.tsx';
import type { Binding } from '../../keys/binding.ts';
import { chained } from '../../text/layout.ts';
import { severityBadge } from '../../text/marks.ts';
import { gap, span } from '../../text/row.ts';
import { useHighlighter } from '../../text/use-highlighter.ts';
import { wrap } from '../../text/wrap.ts';
import type { RunKeyContext } from '../context.ts';
import { findingKey } from './findings.tsx';

export const SUGGESTION_KEYS: readonly Binding<RunKeyContext>[] = [
  findingKey({
    keys: ['A'],
    help: 'Preview and apply its suggested fix',
    hint: ['A', 'apply fix'],
    refusal: ({ session }, { id }) => session.refusal({ type: 'apply', finding: id }),
    async run(context, finding) {
      const suggestion = await previewSuggestion(finding, context.state, context.session.context.folders);
      context.controls.open(<SuggestionDialog context={context} finding={finding} suggestion={suggestion} />);
    },
  }),
];

interface SuggestionProps {
  context: RunKeyContext;
  finding: Finding;
  suggestion: Suggestion;
}

function SuggestionDialog({ context, finding, suggestion: { file, digest } }: SuggestionProps): ReactNode {
  const { controls } = context;
  const { id, severity, title, proof, fix } = finding;
  const highlight = useHighlighter(true);
  const tried = proof?.passesWithFix
    ? span("The finding's script passes with this fix.", 'good')
    : span("The finding's script still fails with this fix.", 'bad');
  const apply = (): Promise<void> => {
    controls.open(null);
    return context.send({ type: 'apply', finding: id, shown: digest }, `Applied the fix of ${id}. u undoes it.`);
  };
  return (
    <ReaderDialog
      title={[span(`Apply the fix of ${id}?`, 'bold')]}
      widest={120}
      rowsOf={(width) =>
        chained([
          wrap([span(title, 'bold')], width, [severityBadge(severity), gap(1)]),
          proof?.triedFix === fix ? wrap([tried], width) : [],
          [[]],
          diffRows([file], width, highlight),
        ])
      }
      keys={[
        { keys: ['enter', 'y'], help: 'apply', group: DIALOG, hint: ['⏎', 'apply to your file'], run: apply },
        closeKey(controls, 'cancel', 'n'),
      ]}
    />
  );
}
