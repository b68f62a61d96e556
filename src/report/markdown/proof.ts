import { plain } from '../../common/text.ts';
import type { ProofResult } from '../result/proof.ts';
import type { Result } from '../result/result.ts';
import { proofListings, proofWords } from '../words/proof.ts';
import { dotted } from '../words/run.ts';
import { codeBlock, codeSpan, escapeText } from './escape.ts';

const LONGEST_LISTING = 4000;

/** A proof's values, with its script and output folded. One block, so that a report which is cut leaves no tag open. */
export function proofBlock(proof: ProofResult | null, { subject }: Pick<Result, 'subject'>): string {
  if (!proof) return '';
  const { label, values, notes } = proofWords(proof, subject);
  const facts = dotted([
    ...values.map(([what, value]) => `${escapeText(what)} ${codeSpan(value)}`),
    ...notes.map(escapeText),
  ]);
  const listings = proofListings(proof, subject).flatMap(({ title, text }) => [
    `**${escapeText(title)}**`,
    codeBlock(plain(text.length > LONGEST_LISTING ? `${text.slice(0, LONGEST_LISTING)}\n…` : text)),
  ]);
  return [`**${label}** · ${facts}`, '<details><summary>The script</summary>', ...listings, '</details>'].join('\n\n');
}
