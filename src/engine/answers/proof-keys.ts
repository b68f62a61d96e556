import { z } from 'zod';
import { isMapping } from '../../common/json.ts';
import { PROOF_OBJECTIONS, type ProofScript } from '../../findings/proof.ts';
import { fieldOf, keyOf } from './words.ts';

const proof = z
  .object({ files: z.array(z.object({ path: z.string(), content: z.string() })), command: z.string() })
  .nullable();

export const FINDING_PROOF_KEYS = { proof };

export const RESPONSE_PROOF_KEYS = {
  proof,
  because: z.enum(PROOF_OBJECTIONS).nullable(),
};

/** The answer with each script in the form's shape, so that a slip in one costs that proof and never the opinion. */
export function withPlainProofs(answer: Record<string, unknown>): Record<string, unknown> {
  const own = scriptOf(fieldOf(answer, 'proof'));
  // Asked about one finding, a seat may give the script alone.
  const lone = own ? [{ finding: 'F0', stance: 'agree', proof: own }] : [];
  const responses = [fieldOf(answer, 'responses') ?? []].flat();
  return {
    ...without(answer, /^responses$/),
    findings: [answer.findings].flat().map(withPlainProof),
    responses:
      lone.length > 0 || responses.some(isMapping)
        ? [...responses.map(withPlainProof), ...lone]
        : fieldOf(answer, 'responses'),
  };
}

function withPlainProof(entry: unknown): unknown {
  if (!isMapping(entry)) return entry;
  const said = fieldOf(entry, 'because');
  const because = PROOF_OBJECTIONS.find((word) => typeof said === 'string' && keyOf(said) === word);
  return { ...without(entry, /^(proof|because)$/), proof: scriptOf(fieldOf(entry, 'proof')), because };
}

/** Files may come as a mapping from path to content, and any text as a list of lines. */
function scriptOf(written: unknown): ProofScript | null {
  if (!isMapping(written) || Object.keys(written).length === 0) return null;
  const given = fieldOf(written, 'files') ?? [];
  const isByPath = isMapping(given) && fieldOf(given, 'content') === undefined;
  const files = isByPath ? Object.entries(given).map(([path, content]) => ({ path, content })) : [given].flat();
  return {
    files: files.filter(isMapping).map((file) => ({
      path: textOf(fieldOf(file, 'path')),
      content: textOf(fieldOf(file, 'content')),
    })),
    command: textOf(fieldOf(written, 'command')),
  };
}

function textOf(value: unknown): string {
  return [value]
    .flat()
    .filter((line) => typeof line === 'string')
    .join('\n');
}

function without(object: Record<string, unknown>, keys: RegExp): Record<string, unknown> {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.test(keyOf(key))));
}
