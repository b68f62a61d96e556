import type { ReactElement } from 'react';
import { listOf } from '../../../src/common/text.ts';
import type { ProofConsent } from '../../../src/engine/proofs/consent.ts';
import { readProofConsent, rememberProofConsent } from '../../../src/engine/proofs/consent.ts';
import { writeScript } from '../../../src/engine/proofs/export.ts';
import { closeKey, DIALOG } from '../../dialogs/dialog.tsx';
import { ReaderDialog } from '../../dialogs/reader-dialog.tsx';
import type { Binding } from '../../keys/binding.ts';
import { paragraphs } from '../../text/layout.ts';
import { span } from '../../text/row.ts';
import { wrap } from '../../text/wrap.ts';
import type { RunKeyContext } from '../context.ts';
import { findingKey } from './findings.tsx';

const OFFER = [
  'A seat writes a small script, and council runs it before and after the change. That runs the reviewed code, in a sandbox with no network and none of your files.',
  'Always prove critical and high findings when you use the room in this repository? You are asked only once.',
];

export const PROOF_KEYS: readonly Binding<RunKeyContext>[] = [
  findingKey({
    keys: ['v'],
    help: 'Prove it by running a script',
    hint: ['v', 'prove'],
    refusal: ({ session }, { id }) => session.refusal({ type: 'prove', findings: [id] }),
    run(context, { id }) {
      const prove = (): Promise<void> => context.send({ type: 'prove', findings: [id] }, `Proving ${id}.`);
      return isUnasked(context) ? context.controls.open(offerDialog(context, id, prove)) : prove();
    },
  }),
  findingKey({
    keys: ['V'],
    help: 'Save its script in your checkout',
    hint: ['V', 'write script'],
    hinted: ({ view }) => view.detail,
    refusal: (_, { id, proof }) => (proof ? null : `${id} has no script yet. v asks for one.`),
    run({ controls, session }, finding) {
      const paths = writeScript(finding, session.context.folders);
      controls.say(`Wrote ${listOf(paths)}. Read it before you run it.`);
    },
  }),
];

/** Points to the key when a review ends that could have proved its findings, until the user has answered. */
export function offerProofs(context: RunKeyContext): void {
  const canProve = context.session.refusal({ type: 'prove', findings: [] }) === null;
  if (canProve && isUnasked(context)) context.controls.say('v proves a finding by running a script on the code.');
}

function isUnasked({ state, session }: RunKeyContext): boolean {
  return !state.rules.prove && readProofConsent(session.context.folders) === null;
}

function offerDialog({ controls, session }: RunKeyContext, id: string, prove: () => Promise<void>): ReactElement {
  const answer = (keys: string[], mark: string, help: string, consent: ProofConsent): Binding<void> => ({
    keys,
    help,
    group: DIALOG,
    hint: [mark, help],
    async run() {
      controls.open(null);
      await prove();
      await rememberProofConsent(session.context, consent);
    },
  });
  return (
    <ReaderDialog
      title={[span(`Prove ${id} by running it?`, 'bold')]}
      widest={66}
      rowsOf={(width) => paragraphs(OFFER.map((text) => wrap([span(text)], width)))}
      keys={[
        answer(['enter'], '⏎', 'only when I ask', 'on_request'),
        answer(['a'], 'a', 'always', 'always'),
        closeKey(controls, 'cancel'),
      ]}
    />
  );
}
