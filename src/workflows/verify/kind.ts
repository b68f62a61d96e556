import type { ReviewKind } from '../../engine/review/kind.ts';
import { oneStage } from '../../engine/review/kind.ts';
import { peerBrief, peerParts } from './brief.ts';
import { examineAnswer, PEER_FORM, type PeerAnswer, whatToAskAgain } from './diligence.ts';
import { recordIteration, rejoinSeries } from './series.ts';
import type { VerifyChoices } from './setup.ts';
import { setUpVerification } from './setup.ts';
import type { VerifyTerms } from './terms.ts';
import { decideVerification } from './verdict.ts';

/** One reviewer who did not write the subject tries to fault it. */
export const VERIFY: ReviewKind<VerifyChoices, VerifyTerms, PeerAnswer> = {
  name: 'verify',
  setUp: setUpVerification,
  nextStage: oneStage('verify'),
  waitsForChecks: () => true,
  // A document may well discuss the very patterns that code must not hold.
  forbidden: ({ subject }) => (subject.kind === 'documents' ? [] : undefined),
  formOf: () => PEER_FORM,
  partsOf: peerParts,
  prompt: peerBrief,
  examine: examineAnswer,
  check: whatToAskAgain,
  decide: decideVerification,
  onDecided: recordIteration,
  onReopened: rejoinSeries,
};
