import { type TriageIntent } from '../../../src/engine/intents.ts';
import { needsAdr } from '../../../src/engine/triage/adr.ts';
import type { Finding } from '../../../src/findings/finding.ts';
import { labelRun } from '../../../src/workflows/rail/label.ts';
import type { Label } from '../../../src/workflows/rail/records.ts';
import { LABELS } from '../../../src/workflows/rail/records.ts';
import { PickerDialog } from '../../dialogs/picker-dialog.tsx';
import { PromptDialog } from '../../dialogs/prompt-dialog.tsx';
import { span } from '../../text/row.ts';
import { wrap } from '../../text/wrap.ts';
import type { RunKeyContext } from '../context.ts';

const MEANINGS: Record<Label, string> = {
  fp: 'False positive: the peer is wrong. A P1 stops blocking, here and in later checks. A P0 blocks all the same.',
  tp: 'True positive: the peer is right. It blocks until the code is fixed.',
  triage_pending: 'Not judged yet. A P1 blocks for 24 hours more before it closes as advisory. Once only.',
  retracted: 'Takes back the last label, so that the finding is unlabelled again.',
};

export function askLabel(context: RunKeyContext, { id, title }: Finding): void {
  context.controls.open(
    <PickerDialog
      title={`Label ${id}`}
      items={LABELS}
      rowOf={(label) => [span(label)]}
      previewOf={(label, width) => [...wrap([span(title, 'bold')], width), [], ...wrap([span(MEANINGS[label])], width)]}
      onPick={async (label) => {
        const { session, controls } = context;
        await labelRun(session.run, { label, findings: [id] }, session.context.folders);
        controls.say(`Labelled ${id} ${label}.`);
      }}
    />,
  );
}

type Reasoned = Extract<TriageIntent, { reason: string }>;

export function sendWithAdr(context: RunKeyContext, intent: Reasoned, done: string): void | Promise<void> {
  return withAdr(context, [intent], (adr) => context.send({ ...intent, adr }, done));
}

/** Goes on to `send`, after asking for a written rebuttal where a case B block needs one. */
export function withAdr(
  context: RunKeyContext,
  intents: readonly Reasoned[],
  send: (adr?: string) => Promise<void>,
): void | Promise<void> {
  const intent = intents.find((one) => needsAdr(context.state, context.state.decision, one));
  if (!intent) return send();
  context.controls.open(
    <PromptDialog
      title="Name your ADR"
      about={[
        [span('The peer blocks with evidence, so only a written rebuttal lifts the block.')],
        [span("The file's hash goes into the audit chain.", 'muted')],
      ]}
      asks="file name"
      verb={intent.type === 'severity' ? 'change' : intent.type}
      onSubmit={send}
    />,
  );
}
